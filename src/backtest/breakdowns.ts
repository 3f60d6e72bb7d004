import { type Decimal, dec, toDecimal } from '../domain/decimal.js';
import { round } from '../domain/market/window-facts.js';
import type { Trade } from '../domain/records/trade.js';
import { isoTime } from '../domain/time.js';
import type { EquityPoint } from './performance.js';

export interface TradeTotals {
  trades: number;
  winRatePct: number | null;
  /** Gains over losses. Null while there is no loss to divide by. */
  profitFactor: number | null;
  /** In multiples of the risk at entry. */
  meanR: number | null;
  pnl: Decimal;
}

export function sumOf(trades: readonly Trade[], field: 'pnl' | 'fees' | 'funding'): Decimal {
  return toDecimal(trades.reduce((sum, trade) => sum.plus(trade[field]), dec(0)));
}

export function totalsOf(trades: readonly Trade[]): TradeTotals {
  const count = trades.length;
  const wins = trades.filter(({ pnl }) => Number(pnl) > 0);
  const pnl = sumOf(trades, 'pnl');
  const gained = sumOf(wins, 'pnl');
  const lost = dec(gained).minus(pnl).toNumber();
  return {
    trades: count,
    winRatePct: count === 0 ? null : round((100 * wins.length) / count, 100),
    profitFactor: lost > 0 ? round(Number(gained) / lost, 1e4) : null,
    meanR: count === 0 ? null : round(trades.reduce((sum, { r }) => sum + r, 0) / count, 1e4),
    pnl,
  };
}

/** The commonest group comes first. */
export function totalsBy(trades: readonly Trade[], groupOf: (trade: Trade) => string): Record<string, TradeTotals> {
  const groups = [...new Set(trades.map(groupOf))].map(
    (group) => [group, totalsOf(trades.filter((trade) => groupOf(trade) === group))] as const,
  );
  return Object.fromEntries(groups.sort((a, b) => b[1].trades - a[1].trades));
}

/** A mark at midnight ends the day before it, and so may end a month. */
export function monthOf(time: number): string {
  return isoTime(time - 1).slice(0, 7);
}

/** Each UTC month's change of equity, in percent. */
export function monthlyReturns(points: readonly EquityPoint[]): Map<string, number> {
  const returns = new Map<string, number>();
  let before = (points[0] as EquityPoint).equity;
  points.forEach(({ time, equity }, index) => {
    const midMonth = index < points.length - 1 && new Date(time).getUTCDate() !== 1;
    if (index === 0 || midMonth) return;
    returns.set(monthOf(time), before > 0 ? round(100 * (equity / before - 1), 1e4) : 0);
    before = equity;
  });
  return returns;
}
