import { BuyAndHold } from '../domain/account/buy-and-hold.js';
import { profitOf } from '../domain/account/ledger.js';
import type { Settings } from '../domain/settings/settings.js';
import { DAY_MS } from '../domain/time.js';
import { PREDICTIONS } from '../ports/collections.js';
import type { DailyMark } from '../steps/reflection/collections.js';
import { readAccount } from '../steps/trading/account-item.js';
import type { EquityPoint } from './page-data.js';
import type { Records } from './read-overview.js';

/** A symbol with no decision for this long was dropped or delisted. A later mark would show that it was not. */
const GONE_AFTER_DAYS = 7;

/** One point a day, from marks in day order. A symbol is in buy and hold from its first mark to its last. */
export function equityCurve(marks: readonly DailyMark[], settings: Settings): EquityPoint[] {
  const days = new Map<number, DailyMark[]>();
  const lastDays = new Map<string, number>();
  for (const mark of marks) {
    const day = Math.floor(mark.time / DAY_MS);
    if (!days.has(day)) days.set(day, []);
    days.get(day)?.push(mark);
    lastDays.set(mark.symbol, day);
  }
  const today = Math.max(...lastDays.values());
  const isGone = (symbol: string, day: number): boolean =>
    lastDays.get(symbol) === day &&
    day < today &&
    (today - day > GONE_AFTER_DAYS || !settings.symbols.includes(symbol));

  const holder = new BuyAndHold(settings);
  const joined = new Set<string>();
  return [...days].map(([day, own]) => {
    const joining = new Map<string, number>();
    for (const { symbol, price } of own) {
      if (!joined.has(symbol)) joining.set(symbol, price);
      joined.add(symbol);
      holder.mark(symbol, price);
    }
    holder.change(joining, []);
    // A symbol that joins today may have a second, newer mark.
    for (const { symbol, price } of own) holder.mark(symbol, price);
    const buyAndHold = holder.value;
    holder.change(
      new Map(),
      own.map(({ symbol }) => symbol).filter((symbol) => isGone(symbol, day)),
    );
    const { time, profit } = own.reduce((newest, mark) => (mark.time >= newest.time ? mark : newest));
    return { time, equity: settings.capital + profit, buyAndHold };
  });
}

/** The curve of the daily marks, ending at the account as it is now and at the prices that the newest decisions saw. */
export async function readEquity({ store, settings }: Records, marks: readonly DailyMark[]): Promise<EquityPoint[]> {
  const { symbols } = settings;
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
  return equityCurve([...marks, ...latest], settings);
}
