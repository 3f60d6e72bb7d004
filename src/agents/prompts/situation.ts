import type { Briefing } from '../../domain/debate/briefing.js';
import type { Analyst } from '../../domain/debate/roles.js';
import { FACTS, type FactName } from '../../domain/market/facts.js';
import { splitSymbol } from '../../domain/market/instrument.js';
import type { Snapshot } from '../../domain/market/snapshot.js';
import { HOUR_MS, isoTime } from '../../domain/time.js';
import { MASKED_ASSET, type Quoter, ROOM } from './quoting.js';
import type { Slots } from './templates.js';

export interface Framing {
  /** The symbol and dates are hidden, so that a backtest cannot be answered from memory. */
  masked: boolean;
  /** There is no market feed, as in the library. */
  questionOnly: boolean;
}

const MEANINGS = Object.assign({}, ...Object.values(FACTS)) as Record<FactName, string>;

const ACCOUNT_FACTS = ['open_risk_pct', ...Object.keys(FACTS.basket)] as FactName[];
const SYMBOL_FACTS = (Object.keys(MEANINGS) as FactName[]).filter((name) => !(name in FACTS.basket));
const POSITIONS_SHOWN = 8;

/** What an analyst needs of the price, besides its own facts. */
const BORROWED: Record<Analyst, FactName[]> = {
  technical: ['atr'],
  onchain: ['change_7d_pct'],
  sentiment: ['change_24h_pct', 'change_7d_pct'],
  fundamental: ['change_7d_pct'],
  risk: ['sma_50d', 'support', 'resistance'],
};

function ownFacts(role: Analyst, { facts }: Snapshot): FactName[] {
  return (Object.keys(FACTS[role]) as FactName[]).filter((name) => facts[name] !== undefined);
}

export function hasData(role: Analyst, snapshot: Snapshot): boolean {
  if (role === 'sentiment' && snapshot.headlines.length > 0) return true;
  // A count of no headlines is not data.
  return ownFacts(role, snapshot).some((name) => !name.startsWith('news_') || snapshot.facts.news_count_24h);
}

/** Six significant digits, which the fact check accepts as a citation of the full value. */
export function figure(value: number): number {
  return Number(value.toPrecision(6));
}

export function hoursAgo(time: number, { asOf }: Briefing): string {
  return `${Math.max(0, Math.round((asOf - time) / HOUR_MS))}h ago`;
}

/** An analyst's facts with their meanings, and their age when it is more than a day. */
export function explainedFacts(role: Analyst, briefing: Briefing): string {
  const { facts, knownAt } = briefing.snapshot;
  const lines = ownFacts(role, briefing.snapshot).map((name) => {
    const known = knownAt[name] ?? briefing.asOf;
    const age = briefing.asOf - known > 24 * HOUR_MS ? `; from ${hoursAgo(known, briefing)}` : '';
    return `${name}=${figure(facts[name] as number)} (${MEANINGS[name]}${age})`;
  });
  return [...lines, bareFacts(briefing.snapshot, BORROWED[role])].join('\n').trim();
}

/** Facts by name alone, in a fixed order so that equal snapshots make equal prompts. */
export function bareFacts({ facts }: Snapshot, names = SYMBOL_FACTS): string {
  return names.flatMap((name) => (facts[name] === undefined ? [] : `${name}=${figure(facts[name])}`)).join(' ');
}

function positionText(briefing: Briefing, { quote }: Quoter, withReason: boolean): string {
  const { position } = briefing;
  if (!position) return '';
  const target = position.target === null ? '' : `, target ${figure(position.target)}`;
  const reason = withReason ? `, because ${quote(position.reason, ROOM.positionReason)}` : '';
  return `${position.side} from ${figure(position.entryPrice)}, stop ${figure(position.stop)}${target}, opened ${hoursAgo(position.openedAt, briefing)}${reason}`;
}

/** The largest gains and losses come first, and a long list is cut, so that a prompt does not grow with the account. */
function otherPositionsText({ otherPositions }: Briefing, masked: boolean): string {
  if (otherPositions.length === 0) return 'No other position.';
  const shown = otherPositions.toSorted((a, b) => Math.abs(b.pnlPct) - Math.abs(a.pnlPct)).slice(0, POSITIONS_SHOWN);
  const each = shown.map(
    ({ symbol, side, pnlPct }) =>
      `${masked ? '' : `${splitSymbol(symbol).base} `}${side} ${pnlPct > 0 ? '+' : ''}${pnlPct}%`,
  );
  const shorts = otherPositions.filter(({ side }) => side === 'short').length;
  const counts = `${otherPositions.length - shorts} long${shorts > 0 ? `, ${shorts} short` : ''}`;
  return `Other positions (${counts}): ${each.join(', ')}${shown.length < otherPositions.length ? ', …' : ''}.`;
}

/** What every role is told of the rest of the account. With one symbol there is none. */
function accountText(briefing: Briefing, masked: boolean): string {
  const { facts } = briefing.snapshot;
  if (facts.basket_coins === undefined && briefing.otherPositions.length === 0) return '';
  const explained = ACCOUNT_FACTS.flatMap((name) =>
    facts[name] === undefined ? [] : `${name}=${figure(facts[name])} (${MEANINGS[name]})`,
  );
  return [otherPositionsText(briefing, masked), ...explained].join('\n');
}

/** Nothing that differs between two runs on the same market, such as the id, is in it: replies can be cached. */
export function situationSlots(
  briefing: Briefing,
  { masked, questionOnly }: Framing,
  quoter: Quoter,
  facts: string,
  forJudge = false,
): Slots<'situation'> {
  const { snapshot, question } = briefing;
  const { name, direction, reason } = snapshot.regime;
  const symbol = masked ? MASKED_ASSET : briefing.symbol;
  const price = String(figure(briefing.price));
  const regime = `${name}${name === 'TRENDING' ? (direction < 0 ? ' down' : ' up') : ''} (${reason})`;
  const when = masked ? '' : ` on ${isoTime(briefing.asOf).slice(0, 16)}Z`;
  const market = `${symbol} at ${price}${when}, ${snapshot.timeframe} candles. Regime: ${regime}.`;
  // With no market feed the question is all the evidence, so it is never cut and keeps its lines.
  const quoteQuestion = questionOnly ? (text: string): string => JSON.stringify(text) : quoter.quote;
  return {
    ...(questionOnly ? { market: '', symbol: '', price: '', regime: '' } : { market, symbol, price, regime }),
    position: positionText(briefing, quoter, forJudge),
    account: accountText(briefing, masked),
    facts,
    question: question ? quoteQuestion(question, ROOM.question) : '',
  };
}
