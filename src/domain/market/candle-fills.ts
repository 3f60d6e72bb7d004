import type { Candle } from './candle.js';

/**
 * Where a candle fills the stop of a long (`sign` 1) or a short (-1): at the stop, or at the open after a gap.
 * Undefined if it never gets there.
 */
export function stopFill(sign: number, stop: number, { open, high, low }: Candle): number | undefined {
  if (sign > 0) return low <= stop ? Math.min(open, stop) : undefined;
  return high >= stop ? Math.max(open, stop) : undefined;
}

/** The same for its target, which lies on the other side. */
export function targetFill(sign: number, target: number | null, candle: Candle): number | undefined {
  return target === null ? undefined : stopFill(-sign, target, candle);
}
