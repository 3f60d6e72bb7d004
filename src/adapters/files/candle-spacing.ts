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

/** `count` equal steps in a row, the first of which leads to `time`. */
interface Run {
  stepMs: number;
  time: number;
  count: number;
}

function runsOf(candles: Candle[]): Run[] {
  const runs: Run[] = [];
  let run: Run = { stepMs: Number.NaN, time: Number.NaN, count: 0 };
  let previous = candles[0]?.time ?? 0;
  candles.forEach(({ time }, index) => {
    if (time - previous === run.stepMs) run.count++;
    else if (index > 0) {
      run = { stepMs: time - previous, time, count: 1 };
      runs.push(run);
    }
    previous = time;
  });
  return runs;
}

/** The shortest step that is common: a thin market leaves out more candles than it has, and a stray stamp is rare. */
export function timeframeOf(candles: Candle[]): Timeframe | null {
  const steps = new Map<number, number>();
  for (const { stepMs, count } of runsOf(candles)) steps.set(stepMs, (steps.get(stepMs) ?? 0) + count);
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
  let overlaps = 0;
  let firstOverlap: number | undefined;
  let uneven = 0;
  for (const { stepMs, time, count } of runsOf(candles)) {
    if (stepMs > length * 1.5) {
      const missing = Math.round(stepMs / length) - 1;
      for (let to = time; to < time + count * stepMs; to += stepMs) {
        gaps.push({ from: candleEnd(to - stepMs, timeframe), to, missing });
      }
    } else if (stepMs <= length / 2) {
      overlaps += count;
      firstOverlap ??= time;
    } else if (Math.abs(stepMs - length) > length / 10) uneven += count;
  }
  if (overlaps > 2 + candles.length / 100) {
    throw new InputError(
      `${file} mixes timeframes: most candles are ${timeframe} apart, but ${overlaps} follow sooner, ` +
        `the first at ${isoTime(firstOverlap ?? 0)}. Save one timeframe a file.`,
    );
  }
  if (uneven > 2 + candles.length / 20) {
    throw new InputError(
      `${file} is unevenly spaced: most candles are ${timeframe} apart, but ${uneven} are not. ` +
        'A spreadsheet may have rounded the times. Use the original, or save them in full.',
    );
  }
  return gaps;
}
