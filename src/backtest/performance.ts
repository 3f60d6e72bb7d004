import { countWhile } from '../domain/market/count-while.js';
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

/** The marks that lead up to one point of a curve: their extremes, and the deepest fall among them. */
interface Stretch {
  high: number;
  low: number;
  fall: number;
}

const NO_MARKS: Stretch = { high: 0, low: Number.POSITIVE_INFINITY, fall: 0 };

export interface Curve {
  points: readonly EquityPoint[];
  maxDrawdown: number;
}

/** Equity at the start, at each UTC midnight and at the end, with the deepest fall between any two marks. */
export class EquityCurve implements Curve {
  readonly points: EquityPoint[];
  /** One for each point after the first. */
  readonly #stretches: Stretch[] = [];
  #stretch = { ...NO_MARKS };
  #last: number;
  #midnight: number;

  constructor(start: number, equity: number) {
    this.points = [{ time: start, equity }];
    this.#last = equity;
    this.#midnight = (Math.floor(start / DAY_MS) + 1) * DAY_MS;
  }

  #addPoint(time: number): void {
    this.points.push({ time, equity: this.#last });
    this.#stretches.push(this.#stretch);
    this.#stretch = { ...NO_MARKS };
  }

  /** A midnight takes the last mark made by then, so a day with no candle repeats the day before. */
  mark(time: number, equity: number): void {
    for (; this.#midnight < time; this.#midnight += DAY_MS) this.#addPoint(this.#midnight);
    this.#last = equity;
    const stretch = this.#stretch;
    stretch.low = Math.min(stretch.low, equity);
    if (equity >= stretch.high) stretch.high = equity;
    else if (stretch.high > 0) stretch.fall = Math.max(stretch.fall, 1 - equity / stretch.high);
  }

  end(time: number, equity: number): void {
    this.mark(time, equity);
    this.#addPoint(time);
  }

  /** The part from the first point at or after `time` to the last by `until`, measured as if nothing came before it. */
  from(time: number, until = Number.POSITIVE_INFINITY): Curve {
    const first = countWhile(this.points, (point) => point.time < time);
    const end = countWhile(this.points, (point) => point.time <= until);
    const points = this.points.slice(first, end);
    let peak = points[0]?.equity ?? 0;
    let maxDrawdown = 0;
    for (const { high, low, fall } of this.#stretches.slice(first, end - 1)) {
      maxDrawdown = Math.max(maxDrawdown, fall, peak > 0 ? 1 - low / peak : 0);
      peak = Math.max(peak, high);
    }
    return { points, maxDrawdown };
  }

  get maxDrawdown(): number {
    return this.from(Number.NEGATIVE_INFINITY).maxDrawdown;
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
export function performanceOf({ points, maxDrawdown }: Curve, traded = true): Performance {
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
