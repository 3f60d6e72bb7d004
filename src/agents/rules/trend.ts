import type { Facts } from '../../domain/market/facts.js';

/** The average that divides an uptrend from a downtrend: the daily one, or EMA50 on a history too short for it. */
export function trendLine(facts: Facts): number | undefined {
  return facts.sma_50d ?? facts.ema50;
}

/** 1 above the trend line, -1 below it, and 0 when that is not known. */
export function trendOf(facts: Facts): number {
  const line = trendLine(facts);
  return line === undefined || facts.close === undefined ? 0 : Math.sign(facts.close - line);
}
