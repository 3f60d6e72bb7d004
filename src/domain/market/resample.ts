import { InputError } from '../errors.js';
import { type Candle, type Timeframe, timeframeMs } from './candle.js';

/**
 * Joins finer candles into ones aligned to UTC midnight. A candle with a gap inside is made of what there is. The
 * last one is dropped unless the data reaches its close, because it may still have been open.
 */
export function resample(candles: readonly Candle[], from: Timeframe, to: Timeframe): Candle[] {
  const fromMs = timeframeMs(from);
  const toMs = timeframeMs(to);
  if (toMs % fromMs !== 0 || /[wM]$/.test(to)) {
    throw new InputError(
      `${from} candles cannot be joined into ${to} candles. Use candles whose length divides ${to}, or set another \`timeframe\`.`,
    );
  }
  // Candles that open off the UTC grid, such as hours in India, keep their offset: none may straddle a close.
  const offset = (candles[0]?.time ?? 0) % fromMs;
  const joined: Candle[] = [];
  let current: Candle | undefined;
  for (const candle of candles) {
    const time = Math.floor((candle.time - offset) / toMs) * toMs + offset;
    if (current?.time !== time) {
      current = { ...candle, time };
      joined.push(current);
      continue;
    }
    current.high = Math.max(current.high, candle.high);
    current.low = Math.min(current.low, candle.low);
    current.close = candle.close;
    current.volume += candle.volume;
    if (current.takerBuyVolume !== undefined) {
      current.takerBuyVolume =
        candle.takerBuyVolume === undefined ? undefined : current.takerBuyVolume + candle.takerBuyVolume;
    }
  }
  if (current && (candles.at(-1) as Candle).time + fromMs < current.time + toMs) joined.pop();
  return joined;
}
