import { round } from '../domain/market/window-facts.js';
import { DAY_MS } from '../domain/time.js';

export const YEAR_DAYS = 365;

export interface EquityPoint {
  time: number;
  equity: number;
}

export interface Performance {
  returnPct: number;
  /** Null for a period under 90 days, which says nothing about a year. */
  cagrPct: number | null;
  sharpe: number;
  sortino: number;
  maxDrawdownPct: number;
}

const CAGR_FROM_DAYS = 90;

/** Equity at the start, at each UTC midnight and at the end, with the deepest fall between any two marks. */
export class EquityCurve {
  readonly points: EquityPoint[];
  maxDrawdown = 0;
  #peak: number;
  #last: number;
  #midnight: number;

  constructor(start: number, equity: number) {
    this.points = [{ time: start, equity }];
    this.#peak = equity;
    this.#last = equity;
    this.#midnight = (Math.floor(start / DAY_MS) + 1) * DAY_MS;
  }

  /** A midnight takes the last mark made by then, so a day with no candle repeats the day before. */
  mark(time: number, equity: number): void {
    for (; this.#midnight < time; this.#midnight += DAY_MS) {
      this.points.push({ time: this.#midnight, equity: this.#last });
    }
    this.#last = equity;
    if (equity > this.#peak) this.#peak = equity;
    else this.maxDrawdown = Math.max(this.maxDrawdown, 1 - equity / this.#peak);
  }

  end(time: number, equity: number): void {
    this.mark(time, equity);
    this.points.push({ time, equity });
  }
}

/** An account that has lost everything has no further returns. */
export function returnsOf(points: readonly EquityPoint[]): number[] {
  return points.slice(1).map(({ equity }, index) => {
    const before = (points[index] as EquityPoint).equity;
    return before > 0 ? Math.max(-1, equity / before - 1) : 0;
  });
}

/** From the sums of daily returns and of their squares. With no variation it is 0. */
export function sharpeOf(days: number, sum: number, squares: number): number {
  const variance = (squares - (sum * sum) / days) / (days - 1);
  return variance > 1e-18 ? (sum / days / Math.sqrt(variance)) * Math.sqrt(YEAR_DAYS) : 0;
}

/** With no trade both ratios are 0: a steady model bill over almost no variation would give a meaningless -100. */
export function performanceOf(
  { points, maxDrawdown }: Pick<EquityCurve, 'points' | 'maxDrawdown'>,
  traded = true,
): Performance {
  const first = points[0] as EquityPoint;
  const last = points.at(-1) as EquityPoint;
  const returns = returnsOf(points);
  let sum = 0;
  let squares = 0;
  let downside = 0;
  for (const value of returns) {
    sum += value;
    squares += value * value;
    if (value < 0) downside += value * value;
  }
  const growth = last.equity / first.equity;
  const days = (last.time - first.time) / DAY_MS;
  return {
    returnPct: round(100 * (growth - 1), 1e4),
    cagrPct: days < CAGR_FROM_DAYS ? null : round(100 * (Math.max(0, growth) ** (YEAR_DAYS / days) - 1), 1e4),
    sharpe: traded ? round(sharpeOf(returns.length, sum, squares), 1e4) : 0,
    sortino:
      traded && downside > 0 ? round((sum / Math.sqrt(downside * returns.length)) * Math.sqrt(YEAR_DAYS), 1e4) : 0,
    maxDrawdownPct: round(100 * maxDrawdown, 1e4),
  };
}

/** The part of a daily curve from `from` on. Its drawdown is measured on days. */
export function curveFrom(points: readonly EquityPoint[], from: number): Pick<EquityCurve, 'points' | 'maxDrawdown'> {
  const later = points.filter(({ time }) => time >= from);
  const curve = new EquityCurve(from, later[0]?.equity ?? 0);
  for (const { time, equity } of later) curve.mark(time, equity);
  return { points: later, maxDrawdown: curve.maxDrawdown };
}
