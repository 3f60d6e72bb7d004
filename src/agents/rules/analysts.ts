import type { Briefing } from '../../domain/debate/briefing.js';
import type { Absence, Analysis, Report } from '../../domain/debate/replies.js';
import type { Analyst, Signal } from '../../domain/debate/roles.js';
import { priceScale, round } from '../../domain/market/window-facts.js';
import { stopShare } from '../../domain/risk/stops.js';
import type { Language, Settings } from '../../domain/settings/settings.js';
import { findingsOf } from './findings.js';
import { rsiSignal } from './readings/technical.js';
import { SPEAKER, type Wording } from './rule.js';
import { trendOf } from './trend.js';

const NO_DATA = {
  en: {
    technical: 'No price indicators.',
    onchain: 'No exchange flows, stablecoin supply or open interest.',
    sentiment: 'No news, Fear & Greed or funding.',
    fundamental: 'No MVRV, network activity, hash rate or dominance.',
    risk: 'No volatility or account figures.',
  },
  zh: {
    technical: '没有价格指标。',
    onchain: '没有交易所资金流、稳定币供应或未平仓合约数据。',
    sentiment: '没有新闻、恐惧贪婪指数或资金费率数据。',
    fundamental: '没有 MVRV、网络活跃度、算力或市值占比数据。',
    risk: '没有波动率或账户数据。',
  },
};

/** A weighted mean lean nearer to zero than this is a HOLD. */
const CALL_FROM = 0.25;

/** The call that a score from -1 to 1 amounts to. No rule is ever sure, so confidence ends at 85. */
export function callOf(score: number): { recommendation: Signal; confidence: number } {
  const size = Math.abs(score);
  if (size < CALL_FROM) return { recommendation: 'HOLD', confidence: Math.round(60 - 40 * size) };
  return { recommendation: score > 0 ? 'BUY' : 'SELL', confidence: Math.round(45 + 40 * size) };
}

/** Risk has no view of direction. With room for risk it backs the trend, and without room it backs less exposure. */
function riskScore(room: number, { snapshot, position }: Briefing): number {
  if (room >= 0) return room * trendOf(snapshot.facts);
  return position ? room * (position.side === 'long' ? 1 : -1) : 0;
}

/** Where code would put the stop of an entry at middling confidence. */
function stopLossLevel({ risk, exchange }: Settings, { snapshot, position }: Briefing, score: number): number | null {
  if (position) return position.stop;
  const { close, atr = 0 } = snapshot.facts;
  if (close === undefined || !(close > 0)) return null;
  const stop = stopShare({ confidence: risk.table.mediumFrom, regime: snapshot.regime.name, atr }, close, risk);
  return round(
    close * Math.max(0, score < 0 && exchange.market === 'perpetual' ? 1 + stop : 1 - stop),
    priceScale(close),
  );
}

/** The absence of an analyst that has nothing to read, on `rules` or on a model. */
export function noData(language: Language, role: Analyst): Absence {
  return { absent: NO_DATA[language][role], failed: false };
}

export function analyse(
  settings: Settings,
  role: Analyst,
  briefing: Briefing,
  wording: Wording = settings.language,
): Analysis {
  const { facts } = briefing.snapshot;
  const findings = findingsOf(briefing.snapshot, wording)[role];
  if (findings.length === 0) return noData(settings.language, role);
  let reasoning = '';
  let sum = 0;
  let weight = 0;
  for (const finding of findings) {
    sum += finding.weight * finding.lean;
    weight += finding.weight;
    reasoning += reasoning === '' || wording === 'zh' ? finding.sentence : ` ${finding.sentence}`;
  }

  // The floor keeps one minor reading from passing for a strong view.
  const mean = sum / Math.max(weight, 2);
  const score = role === 'risk' ? riskScore(mean, briefing) : mean;
  const metadata: Report['metadata'] = { score: round(score, 100) };
  if (role === 'technical' && facts.rsi !== undefined) metadata.rsi_signal = rsiSignal(facts.rsi);
  if (role === 'risk') metadata.stop_loss_level = stopLossLevel(settings, briefing, score);
  const { recommendation, confidence } = callOf(score);
  return { recommendation, confidence, reasoning, metadata, passages: [], speaker: SPEAKER };
}
