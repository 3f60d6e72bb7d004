import { profitOf } from '../domain/account/ledger.js';
import { DAY_MS } from '../domain/time.js';
import { PREDICTIONS } from '../ports/collections.js';
import type { DailyMark } from '../steps/reflection/collections.js';
import { readAccount } from '../steps/trading/account-item.js';
import type { EquityPoint } from './page-data.js';
import type { Records } from './read-overview.js';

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

/** The curve of the daily marks, ending at the account as it is now and at the prices that the newest decisions saw. */
export async function readEquity({ store, settings }: Records, marks: readonly DailyMark[]): Promise<EquityPoint[]> {
  const { symbols, capital } = settings;
  const [account, newest] = await Promise.all([
    readAccount(store),
    store.list(PREDICTIONS, { newestFirst: true, limit: symbols.length }),
  ]);
  const time = Math.max(newest[0]?.value.time ?? 0, ...marks.slice(-symbols.length).map((mark) => mark.time));
  const profit = profitOf(account).toNumber();
  const latest = newest
    .reverse()
    .flatMap(({ value: { symbol, price } }) =>
      price !== null && symbols.includes(symbol) ? [{ time, symbol, price, profit }] : [],
    );
  return equityCurve([...marks, ...latest], capital);
}
