import { DAY_MS } from '../time.js';
import { type Candle, type Timeframe, timeframeMs } from './candle.js';
import type { Reading } from './snapshot.js';

const BAND_CANDLES = 20;
const LEVEL_CANDLES = 60;
const CHANNEL_DAYS = 20;

export function round(value: number, scale: number): number {
  return Math.round(value * scale) / scale + 0;
}

/** The scale that rounds a price to eight significant digits. */
export function priceScale(price: number): number {
  return 10 ** Math.max(0, 7 - Math.floor(Math.log10(price)));
}

/** Adds the facts that are read straight off the last of `count` candles: changes, bands, levels and volume. */
export function addWindowFacts(
  facts: Reading['facts'],
  candles: readonly Candle[],
  count: number,
  timeframe: Timeframe,
): void {
  const back = (steps: number): Candle => candles[count - 1 - steps] as Candle;
  const { close, volume } = back(0);
  const scale = priceScale(close);
  const perDay = DAY_MS / timeframeMs(timeframe);

  const changePct = (steps: number): number => round(100 * (close / back(steps).close - 1), 100);
  if (Number.isInteger(perDay) && perDay < count) facts.change_24h_pct = changePct(perDay);
  if (Number.isInteger(7 * perDay) && 7 * perDay < count) facts.change_7d_pct = changePct(7 * perDay);

  // Sums are taken around the last close, which keeps the variance exact on large prices.
  let sum = 0;
  let squares = 0;
  let volumes = 0;
  for (let steps = 0; steps < BAND_CANDLES; steps++) {
    const candle = back(steps);
    sum += candle.close - close;
    squares += (candle.close - close) ** 2;
    volumes += candle.volume;
  }
  const mean = sum / BAND_CANDLES;
  const width = 2 * Math.sqrt(Math.max(0, squares / BAND_CANDLES - mean ** 2));
  facts.bb_upper = round(close + mean + width, scale);
  facts.bb_lower = round(close + mean - width, scale);
  if (volumes > 0) facts.volume_ratio = round((BAND_CANDLES * volume) / volumes, 100);

  let support = close;
  let resistance = close;
  for (let steps = 0; steps < LEVEL_CANDLES; steps++) {
    const { low, high } = back(steps);
    if (low < support) support = low;
    if (high > resistance) resistance = high;
  }
  facts.support = support;
  facts.resistance = resistance;

  const channelCandles = Math.ceil(CHANNEL_DAYS * perDay);
  if (channelCandles <= count) {
    let lowest = close;
    let highest = close;
    for (let steps = 1; steps < channelCandles; steps++) {
      const earlier = back(steps).close;
      if (earlier < lowest) lowest = earlier;
      if (earlier > highest) highest = earlier;
    }
    facts.high_20d = highest;
    facts.low_20d = lowest;
  }

  let bought = 0;
  let traded = 0;
  for (let steps = 0; steps < perDay && steps < count; steps++) {
    const candle = back(steps);
    if (candle.takerBuyVolume === undefined) return;
    bought += candle.takerBuyVolume;
    traded += candle.volume;
  }
  if (traded > 0) facts.volume_delta_pct = round((100 * (2 * bought - traded)) / traded, 100);
}
