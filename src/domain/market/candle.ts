import { DAY_MS, HOUR_MS, MINUTE_MS } from '../time.js';

export interface Candle {
  /** When the candle opened. */
  time: number;
  open: number;
  high: number;
  low: number;
  close: number;
  volume: number;
  takerBuyVolume?: number;
}

/** A count and a unit, as exchanges write it: `1m`, `4h`, `1d`, `1w`, or `1M` for calendar months. */
export type Timeframe = `${number}${'s' | 'm' | 'h' | 'd' | 'w' | 'M'}`;

const UNIT_MS = { s: 1000, m: MINUTE_MS, h: HOUR_MS, d: DAY_MS, w: 7 * DAY_MS, M: 30 * DAY_MS };

const LENGTHS = new Map<Timeframe, number>();

/** A month counts as 30 days here; `candleEnd` follows the calendar. */
export function timeframeMs(timeframe: Timeframe): number {
  let ms = LENGTHS.get(timeframe);
  if (ms === undefined) {
    ms = Number.parseInt(timeframe, 10) * UNIT_MS[timeframe.at(-1) as keyof typeof UNIT_MS];
    LENGTHS.set(timeframe, ms);
  }
  return ms;
}

export function candleEnd(openTime: number, timeframe: Timeframe): number {
  if (!timeframe.endsWith('M')) return openTime + timeframeMs(timeframe);
  // A month in a zone east of UTC opens on the last day of the month before.
  const date = new Date(openTime + DAY_MS);
  const [year, month] = [date.getUTCFullYear(), date.getUTCMonth()];
  return Date.UTC(year, month + Number.parseInt(timeframe, 10)) + openTime - Date.UTC(year, month);
}
