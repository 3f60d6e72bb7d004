import type { Settings } from '../settings/settings.js';
import type { Facts } from './facts.js';
import type { Regime, RegimeName } from './snapshot.js';
import { round } from './window-facts.js';

/** The first rule that matches names the regime. */
export function detectRegime(facts: Facts, limits: Settings['regime']): Regime {
  const { adx, plus_di = 0, minus_di = 0, volatility_ratio: ratio } = facts;
  if (adx === undefined) {
    return { name: 'UNCLEAR', adx: null, direction: 0, reason: 'prices have not moved enough to measure a trend' };
  }
  const direction = plus_di > minus_di ? 1 : plus_di < minus_di ? -1 : 0;
  const regime = (name: RegimeName, reason: string): Regime => ({ name, adx, direction, reason });
  if (ratio !== undefined && ratio >= limits.volatileRatio) {
    return regime('VOLATILE', `ATR is ${round(ratio, 100)} times its usual share of the price`);
  }
  const strength = `ADX ${round(adx, 100)}`;
  if (adx > limits.trendingAdx) return regime('TRENDING', `${strength} is above ${limits.trendingAdx}`);
  if (adx < limits.rangingAdx) return regime('RANGING', `${strength} is below ${limits.rangingAdx}`);
  return regime('UNCLEAR', `${strength} lies between ${limits.rangingAdx} and ${limits.trendingAdx}`);
}
