import { DAY_MS } from '../domain/time.js';
import type { DailyMark } from '../steps/reflection/collections.js';
import type { EquityPoint } from './page-data.js';

/**
 * One point a day, from marks in day order. Buy and hold puts an equal share of the capital into each symbol at its
 * first mark, holds that share as cash until then, and pays no fee.
 */
export function equityCurve(marks: readonly DailyMark[], capital: number): EquityPoint[] {
  const share = capital / new Set(marks.map(({ symbol }) => symbol)).size;
  const holdings = new Map<string, { units: number; value: number }>();
  const points = new Map<number, EquityPoint>();
  let buyAndHold = capital;
  for (const { time, symbol, price, profit } of marks) {
    const { units, value } = holdings.get(symbol) ?? { units: share / price, value: share };
    holdings.set(symbol, { units, value: units * price });
    buyAndHold += units * price - value;
    const day = Math.floor(time / DAY_MS);
    const known = points.get(day);
    const newest = known && known.time > time ? known : { time, equity: capital + profit };
    points.set(day, { ...newest, buyAndHold });
  }
  return [...points.values()];
}
