import { uniformInt } from 'pure-rand/distribution/uniformInt';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';
import { quantile } from 'simple-statistics';
import { round } from '../domain/market/window-facts.js';
import { sharpeOf, YEAR_DAYS } from './performance.js';

export interface Interval {
  estimate: number;
  low: number;
  high: number;
}

export interface Difference {
  sharpe: Interval;
  /** The mean daily return, times 365. */
  annualReturnPct: Interval;
}

export const RESAMPLES = 5000;
const SEED = 1;

/** Long enough to keep a trade's run of days and a spell of volatility together. */
export function blockDays(days: number): number {
  return Math.min(days, Math.max(1, Math.round(1.5 * Math.cbrt(days))));
}

/** Running sums over the series laid twice end to end, so that a block may wrap around and costs two look-ups. */
function runningSums(returns: readonly number[], power: 1 | 2): Float64Array {
  const sums = new Float64Array(2 * returns.length + 1);
  for (let index = 0; index < 2 * returns.length; index++) {
    sums[index + 1] = (sums[index] as number) + (returns[index % returns.length] as number) ** power;
  }
  return sums;
}

function sumOfBlocks(sums: Float64Array, starts: readonly number[], block: number, days: number): number {
  let total = 0;
  starts.forEach((start, index) => {
    total += (sums[start + Math.min(block, days - index * block)] as number) - (sums[start] as number);
  });
  return total;
}

/**
 * How far `ours` is ahead of `theirs`, with intervals that miss the truth with probability `alpha`. It is a circular
 * block bootstrap that draws the same days from both, so the market moves that they share cancel. The seed is fixed.
 */
export function differenceOf(ours: readonly number[], theirs: readonly number[], alpha: number): Difference {
  const days = ours.length;
  const block = blockDays(days);
  const series = [ours, theirs].map((returns) => [runningSums(returns, 1), runningSums(returns, 2)] as const);
  const measure = (starts: readonly number[]): { sharpe: number; annual: number } => {
    const result = { sharpe: 0, annual: 0 };
    series.forEach(([sums, squares], index) => {
      const sign = index === 0 ? 1 : -1;
      const sum = sumOfBlocks(sums, starts, block, days);
      result.sharpe += sign * sharpeOf(days, sum, sumOfBlocks(squares, starts, block, days));
      result.annual += (sign * 100 * YEAR_DAYS * sum) / days;
    });
    return result;
  };

  const inOrder = Array.from({ length: Math.ceil(days / block) }, (_, index) => index * block);
  const observed = measure(inOrder);
  const random = xoroshiro128plus(SEED);
  const samples = Array.from({ length: RESAMPLES }, () => measure(inOrder.map(() => uniformInt(random, 0, days - 1))));
  const interval = (name: 'sharpe' | 'annual'): Interval => {
    const values = samples.map((sample) => sample[name]);
    return {
      estimate: round(observed[name], 1e4),
      low: round(quantile(values, alpha / 2), 1e4),
      high: round(quantile(values, 1 - alpha / 2), 1e4),
    };
  };
  return { sharpe: interval('sharpe'), annualReturnPct: interval('annual') };
}
