import type { Briefing, Hearing } from '../../domain/debate/briefing.js';
import type { Signal } from '../../domain/debate/roles.js';
import { priceScale, round } from '../../domain/market/window-facts.js';
import { signOf } from '../../domain/risk/action.js';
import { stopShare } from '../../domain/risk/stops.js';
import type { Settings } from '../../domain/settings/settings.js';
import { meanOpinion, panelOf } from './opinion.js';
import { trendOf } from './trend.js';

export type Ground =
  | 'follow_trend'
  | 'trend_broken'
  | 'committee_turned'
  | 'keep_position'
  | 'no_trend'
  | 'downtrend_on_spot'
  | 'no_setup'
  | 'unconvinced';

export interface Ruling {
  ground: Ground;
  signal: Signal;
  confidence: number;
  target: number | null;
  /** 1 above the trend line, -1 below it. */
  trend: number;
  /** All that was heard, from -1 (bearish) to 1 (bullish). */
  mood: number;
}

const ENTER_FROM = 0.1;
const EXIT_FROM = 0.5;
/** A short's target, as a share of the price, stays above zero however wide its stop. */
const LOWEST_TARGET = 0.1;

function moodOf({ analyses, guests, debate }: Hearing): number {
  const panel = panelOf(analyses);
  const votes = meanOpinion(guests.length === 0 ? panel : [...panel, ...guests]);
  return debate ? (votes + debate.summary.netSentiment / 100) / 2 : votes;
}

function signalOf(direction: number): Signal {
  return direction > 0 ? 'BUY' : 'SELL';
}

/** As many stop distances away as the gate will count, since a trend trade lives on its few long runs. */
export function targetFor(
  { risk }: Settings,
  { price, snapshot }: Briefing,
  direction: number,
  confidence: number,
): number {
  const stop = stopShare({ confidence, regime: snapshot.regime.name, atr: snapshot.facts.atr ?? 0 }, price, risk);
  return round(price * Math.max(LOWEST_TARGET, 1 + direction * risk.maxRewardStops * stop), priceScale(price));
}

/** The judge's decision, before it is put into words. */
export function ruleOn(settings: Settings, briefing: Briefing, hearing: Hearing): Ruling {
  const { facts, regime } = briefing.snapshot;
  const trend = trendOf(facts);
  const mood = moodOf(hearing);
  const ruling = (ground: Ground, signal: Signal, confidence: number, target: number | null = null): Ruling => ({
    ground,
    signal,
    confidence: Math.round(confidence),
    target,
    trend,
    mood,
  });

  if (briefing.position) {
    const side = signOf(briefing.position.side);
    if (trend === -side) return ruling('trend_broken', signalOf(-side), 65 - 20 * side * mood);
    if (side * mood <= -EXIT_FROM) return ruling('committee_turned', signalOf(-side), 50 - 20 * side * mood);
    return ruling('keep_position', 'HOLD', 60 + 20 * side * mood);
  }
  if (trend === 0) return ruling('no_trend', 'HOLD', 50);
  if (trend < 0 && settings.exchange.market === 'spot') return ruling('downtrend_on_spot', 'HOLD', 60 - 20 * mood);
  if (regime.name !== 'TRENDING' || regime.direction !== trend) return ruling('no_setup', 'HOLD', 55);
  if (trend * mood < ENTER_FROM) return ruling('unconvinced', 'HOLD', 55 - 20 * trend * mood);
  const confidence = Math.round(60 + 20 * trend * mood);
  return ruling('follow_trend', signalOf(trend), confidence, targetFor(settings, briefing, trend, confidence));
}
