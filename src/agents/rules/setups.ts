import type { Briefing } from '../../domain/debate/briefing.js';
import type { Facts } from '../../domain/market/facts.js';
import { priceScale, round } from '../../domain/market/window-facts.js';
import { leastReward } from '../../domain/risk/reward-risk.js';
import { stopShare } from '../../domain/risk/stops.js';
import type { Settings } from '../../domain/settings/settings.js';

/** A way into the daily trend, or why there is none now. */
export type Setup =
  | { ground: 'breakout' | 'range_edge'; target: number }
  | {
      ground: 'no_momentum' | 'no_breakout' | 'no_trend_yet' | 'mid_range' | 'range_too_narrow' | 'no_play';
      target: null;
    };

/** Momentum further than this from the recent extreme is a bounce, not a breakout. */
const BREAKOUT_ATRS = 2;
/** The outer quarter of the Bollinger bands. */
const RANGE_EDGE = 0.25;
/** A short's target, as a share of the price, stays above zero however wide its stop. */
const LOWEST_TARGET = 0.1;

function stopOf({ risk }: Settings, { price, snapshot }: Briefing, confidence: number): number {
  return stopShare({ confidence, regime: snapshot.regime.name, atr: snapshot.facts.atr ?? 0 }, price, risk);
}

/** As many stop distances away as the target gate would count, since a trend pays in its few long runs. */
export function targetFor(settings: Settings, briefing: Briefing, direction: number, confidence: number): number {
  const { price } = briefing;
  const reach = settings.risk.maxRewardStops * stopOf(settings, briefing, confidence);
  return round(price * Math.max(LOWEST_TARGET, 1 + direction * reach), priceScale(price));
}

/** The level that a breakout presses. `adaptive` goes by 20 days of closes, and `table` by the wicks of 60 candles. */
function extremeOf(facts: Facts, trend: number, { profile }: Settings['risk']): number | undefined {
  if (profile === 'adaptive') return trend > 0 ? facts.high_20d : facts.low_20d;
  return trend > 0 ? facts.resistance : facts.support;
}

/** Each regime's play, taken only in the direction of the daily trend. */
export function setupOf(settings: Settings, briefing: Briefing, trend: number, confidence: number): Setup {
  const { facts, regime } = briefing.snapshot;
  const { close, atr, bb_lower: lower, bb_upper: upper } = facts;
  const extreme = extremeOf(facts, trend, settings.risk);
  if (regime.name === 'UNCLEAR' || close === undefined || atr === undefined || extreme === undefined) {
    return { ground: 'no_play', target: null };
  }

  if (regime.name !== 'RANGING') {
    if (regime.direction !== trend) return { ground: 'no_momentum', target: null };
    if (trend * (extreme - close) > BREAKOUT_ATRS * atr) return { ground: 'no_breakout', target: null };
    return { ground: 'breakout', target: targetFor(settings, briefing, trend, confidence) };
  }

  if (settings.risk.profile === 'adaptive') return { ground: 'no_trend_yet', target: null };
  if (lower === undefined || upper === undefined) return { ground: 'no_play', target: null };
  const fromEdge = trend > 0 ? close - lower : upper - close;
  if (fromEdge >= RANGE_EDGE * (upper - lower)) return { ground: 'mid_range', target: null };
  const reward = (trend * (extreme - briefing.price)) / briefing.price;
  return reward > leastReward(stopOf(settings, briefing, confidence), settings)
    ? { ground: 'range_edge', target: extreme }
    : { ground: 'range_too_narrow', target: null };
}
