import { round } from '../domain/market/window-facts.js';
import type { Trade } from '../domain/records/trade.js';
import { isoTime } from '../domain/time.js';
import { type TradeTotals, totalsOf } from './breakdowns.js';
import { type EquityPoint, performanceOf } from './performance.js';
import type { Backtest } from './run-backtest.js';

export interface Month {
  month: string;
  returnPct: number;
  buyAndHoldPct: number;
  /** Those that closed in the month. */
  trades: number;
  /** Null when no model spoke, or its cutoff is not known. */
  beforeCutoff: boolean | null;
}

/** The totals are of the trades that closed in the year. */
export interface Year extends TradeTotals {
  year: string;
  returnPct: number;
  buyAndHoldPct: number;
  sharpe: number;
  maxDrawdownPct: number;
}

/** A mark at midnight ends the day before it, and so may end a month. */
function monthOf(time: number): string {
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

export function monthsOf({ curve, buyAndHold, trades }: Backtest, known: number | null): Month[] {
  const held = monthlyReturns(buyAndHold.points);
  const closed = new Map<string, number>();
  for (const { exitTime } of trades) closed.set(monthOf(exitTime), (closed.get(monthOf(exitTime)) ?? 0) + 1);
  return [...monthlyReturns(curve.points)].map(([month, returnPct]) => ({
    month,
    returnPct,
    buyAndHoldPct: held.get(month) ?? 0,
    trades: closed.get(month) ?? 0,
    beforeCutoff: known === null ? null : Date.parse(month) < known,
  }));
}

export function yearsOf({ curve, buyAndHold, trades, period }: Backtest): Year[] {
  const years: Year[] = [];
  for (let year = new Date(period.start).getUTCFullYear(); Date.UTC(year, 0) < period.end; year++) {
    const [from, to] = [Date.UTC(year, 0), Date.UTC(year + 1, 0)];
    const overlaps = ({ entryTime, exitTime }: Trade): boolean => entryTime < to && exitTime > from;
    const { returnPct, sharpe, maxDrawdownPct } = performanceOf(curve.from(from, to), trades.some(overlaps));
    years.push({
      year: String(year),
      returnPct,
      buyAndHoldPct: performanceOf(buyAndHold.from(from, to)).returnPct,
      sharpe,
      maxDrawdownPct,
      ...totalsOf(trades.filter(({ exitTime }) => exitTime > from && exitTime <= to)),
    });
  }
  return years;
}
