import { type Decimal, dec, toDecimal } from '../domain/decimal.js';
import { round } from '../domain/market/window-facts.js';
import type { Trade } from '../domain/records/trade.js';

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

export interface BestTrades {
  /** Three, or as many as made a profit. */
  trades: number;
  pnl: Decimal;
  /** Of the whole profit, so over 100 when the rest lost. Null when there was no profit. */
  sharePct: number | null;
}

export function bestOf(trades: readonly Trade[]): BestTrades {
  const best = trades
    .filter(({ pnl }) => Number(pnl) > 0)
    .sort((a, b) => Number(b.pnl) - Number(a.pnl))
    .slice(0, 3);
  const [pnl, whole] = [sumOf(best, 'pnl'), Number(sumOf(trades, 'pnl'))];
  return { trades: best.length, pnl, sharePct: whole > 0 ? round((100 * Number(pnl)) / whole, 100) : null };
}
