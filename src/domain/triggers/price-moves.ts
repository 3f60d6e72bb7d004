import type { Position } from '../account/account.js';
import type { Candle } from '../market/candle.js';
import type { Settings } from '../settings/settings.js';
import type { Sighting } from './watch.js';

/** A crossing ends only once the move is back under this share of the threshold, so hovering at the line is one. */
const REARM_SHARE = 0.8;

/** Rounded so that a move of exactly the threshold is not decided by binary fractions. */
function changePct(from: number, to: number): number {
  return Math.round(1e8 * (to / from - 1)) / 1e6;
}

export function sightDeviation({ triggers }: Settings, position: Position, price: number): Sighting[] {
  const { pct } = triggers.priceDeviation;
  const move = changePct(Number(position.entryPrice), price);
  const seen = { kind: 'price_deviation', symbol: position.symbol } as const;
  if (Math.abs(move) <= pct) return Math.abs(move) < REARM_SHARE * pct ? [{ ...seen, crossing: null }] : [];
  const where = move > 0 ? 'above' : 'below';
  const question = (): string =>
    `The price is ${Math.abs(move).toFixed(1)}% ${where} the entry of the open ${position.side}. Keep it or close it?`;
  return [{ ...seen, crossing: { mark: `${position.id}:${where}`, question } }];
}

/** `candles` are the minutes of the spike's time span. The last close is set against their lowest and highest price. */
export function sightSpike({ triggers }: Settings, symbol: string, candles: readonly Candle[]): Sighting[] {
  const { pct, withinMinutes } = triggers.priceSpike;
  const last = candles.at(-1);
  if (!last) return [];
  const rise = changePct(Math.min(...candles.map(({ low }) => low)), last.close);
  const fall = -changePct(Math.max(...candles.map(({ high }) => high)), last.close);
  const size = Math.max(rise, fall);
  const seen = { kind: 'price_spike', symbol } as const;
  if (size < pct) return size < REARM_SHARE * pct ? [{ ...seen, crossing: null }] : [];
  const mark = rise > fall ? 'risen' : 'fallen';
  const question = (): string => `The price has ${mark} ${size.toFixed(1)}% within ${withinMinutes} minutes.`;
  return [{ ...seen, crossing: { mark, question } }];
}
