import { InputError } from '../../domain/errors.js';
import { type Candle, candleEnd, type Timeframe, timeframeMs } from '../../domain/market/candle.js';
import { DAY_MS, HOUR_MS, isoTime } from '../../domain/time.js';

/** `missing` candles, the first of which would have opened at `from`; the next in the file opens at `to`. */
export interface Gap {
  from: number;
  to: number;
  missing: number;
}

const MEAN_MONTH_MS = 30.44 * DAY_MS;
const UNITS = ['w', 'd', 'h', 'm'] as const;

/** A change of clocks makes a day an hour longer or shorter, and months differ by days. */
export function timeframeOfStep(stepMs: number): Timeframe {
  const months = Math.round(stepMs / MEAN_MONTH_MS);
  if (months >= 1 && Math.abs(stepMs - months * MEAN_MONTH_MS) < 2.6 * DAY_MS) return `${months}M`;
  const grain = stepMs >= 23 * HOUR_MS ? DAY_MS : stepMs >= HOUR_MS / 4 ? 60_000 : 1000;
  const even = Math.max(1, Math.round(stepMs / grain)) * grain;
  const unit = UNITS.find((name) => even % timeframeMs(`1${name}`) === 0) ?? 's';
  return `${even / timeframeMs(`1${unit}`)}${unit}`;
}

function eachStep(candles: Candle[], visit: (stepMs: number, time: number) => void): void {
  for (let index = 1; index < candles.length; index++) {
    const { time } = candles[index] as Candle;
    visit(time - (candles[index - 1] as Candle).time, time);
  }
}

/** The shortest step that is common: a thin market leaves out more candles than it has, and a stray stamp is rare. */
export function timeframeOf(candles: Candle[]): Timeframe | null {
  const steps = new Map<number, number>();
  eachStep(candles, (step) => steps.set(step, (steps.get(step) ?? 0) + 1));
  const counts = new Map<Timeframe, number>();
  let most = 0;
  for (const [step, count] of steps) {
    const timeframe = timeframeOfStep(step);
    const total = (counts.get(timeframe) ?? 0) + count;
    counts.set(timeframe, total);
    most = Math.max(most, total);
  }
  const common = [...counts].filter(([, count]) => count >= most / 5).map(([timeframe]) => timeframe);
  return common.sort((a, b) => timeframeMs(a) - timeframeMs(b))[0] ?? null;
}

/** Exchanges restart off the hour now and then, so a few overlapping candles pass. Many mean two timeframes. */
export function findGaps(file: string, candles: Candle[], timeframe: Timeframe): Gap[] {
  const length = timeframeMs(timeframe) * (timeframe.endsWith('M') ? MEAN_MONTH_MS / timeframeMs('1M') : 1);
  const gaps: Gap[] = [];
  const overlaps: number[] = [];
  eachStep(candles, (step, time) => {
    if (step <= length / 2) overlaps.push(time);
    if (step <= length * 1.5) return;

    gaps.push({ from: candleEnd(time - step, timeframe), to: time, missing: Math.round(step / length) - 1 });
  });
  if (overlaps.length > 2 + candles.length / 100) {
    throw new InputError(
      `${file} mixes timeframes: most candles are ${timeframe} apart, but ${overlaps.length} follow sooner, ` +
        `the first at ${isoTime(overlaps[0] ?? 0)}. Save one timeframe a file.`,
    );
  }
  return gaps;
}
