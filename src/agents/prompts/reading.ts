import type { Briefing } from '../../domain/debate/briefing.js';
import type { Analyst } from '../../domain/debate/roles.js';
import type { FactName } from '../../domain/market/facts.js';
import type { RegimeName, Snapshot } from '../../domain/market/snapshot.js';
import type { Knowledge, Passage } from '../../ports/knowledge.js';

const MAX_QUERY_CHARS = 500;

/** A fact is worth reading up on when it is at or under `low`, or at or over `high`. */
type Cue = [fact: FactName, low: number, high: number, whenLow: string, whenHigh: string];

const CUES: Record<Analyst, Cue[]> = {
  technical: [
    ['rsi', 30, 70, 'RSI oversold', 'RSI overbought'],
    ['volume_ratio', 0.5, 1.8, 'thin volume', 'volume breakout'],
  ],
  onchain: [
    ['exchange_netflow_7d_usd', -1, 1, 'exchange outflows', 'exchange inflows'],
    ['stablecoin_change_30d_pct', -1, 2, 'stablecoin supply shrinking', 'stablecoin supply growing'],
    ['open_interest_change_7d_pct', -8, 8, 'open interest falling', 'open interest rising leverage'],
  ],
  sentiment: [
    ['fear_greed', 40, 60, 'extreme fear', 'extreme greed'],
    ['funding_rate_pct', -0.005, 0.03, 'negative funding', 'high funding crowded longs'],
    ['news_tone', -0.3, 0.3, 'bad news', 'good news priced in'],
  ],
  fundamental: [
    ['mvrv', 1.2, 2.5, 'low MVRV', 'high MVRV'],
    ['hash_rate_change_30d_pct', -5, 10, 'hash rate falling miners', 'hash rate rising'],
    ['active_addresses_change_30d_pct', -8, 8, 'active addresses falling', 'active addresses rising'],
    ['btc_dominance_change_30d', -2, 2, 'dominance falling', 'dominance rising'],
  ],
  risk: [
    ['volatility_ratio', 0.7, 1.3, 'low volatility', 'high volatility'],
    ['drawdown_pct', -1, 5, '', 'drawdown'],
  ],
};

const TOPICS: Record<Analyst, string> = {
  technical: 'support resistance',
  onchain: 'exchange flows',
  sentiment: 'fear greed funding',
  fundamental: 'MVRV network activity',
  risk: 'stop distance ATR',
};

const PLAYS: Record<RegimeName, string> = {
  TRENDING: 'trend momentum ADX',
  RANGING: 'range mean reversion',
  VOLATILE: 'volatility',
  UNCLEAR: '',
};

function whatStandsOut(role: Analyst, { facts, regime }: Snapshot): string {
  const cues = CUES[role].map(([fact, low, high, whenLow, whenHigh]) => {
    const value = facts[fact] ?? Number.NaN;
    return value <= low ? whenLow : value >= high ? whenHigh : '';
  });
  if (role === 'technical') cues.push(PLAYS[regime.name]);
  return cues.filter(Boolean).join(' ');
}

/**
 * An analyst's reading: passages on the question, then on whatever stands out today, or else on its usual topic.
 * They are searched apart, because in one query the market's many keywords would drown the question's few.
 */
export async function readingFor(
  knowledge: Knowledge,
  role: Analyst,
  { question, snapshot }: Briefing,
  limit: number,
): Promise<Passage[]> {
  const notable = whatStandsOut(role, snapshot);
  const [asked, usual] = await Promise.all([
    question ? knowledge.search(role, question.slice(0, MAX_QUERY_CHARS), limit) : [],
    knowledge.search(role, notable || TOPICS[role], limit),
  ]);
  const ranked = [...asked.slice(0, notable ? Math.ceil(limit / 2) : limit), ...usual, ...asked];
  return [...new Map(ranked.map((passage) => [passage.id, passage])).values()].slice(0, limit);
}
