import { type Candle, candleEnd, type Timeframe } from '../../domain/market/candle.js';
import { stopFill } from '../../domain/market/candle-fills.js';
import type { OrderSide } from '../../domain/orders/order.js';

export interface RestingStop {
  side: OrderSide;
  price: number;
  placedAt: number;
}

export function reaches({ side, price }: Pick<RestingStop, 'side' | 'price'>, level: number): boolean {
  return side === 'sell' ? level <= price : level >= price;
}

/** Where and when closed candles first trigger a stop: at the open after a gap, else at the stop itself. */
export function triggerIn(
  candles: Candle[],
  timeframe: Timeframe,
  stop: RestingStop,
): { price: number; time: number } | null {
  for (const candle of candles) {
    let price: number | undefined;
    if (candle.time >= stop.placedAt) price = stopFill(stop.side === 'sell' ? 1 : -1, stop.price, candle);
    // Of the candle in which the stop was placed, only the close is known to have come afterwards.
    else if (reaches(stop, candle.close)) price = stop.price;
    if (price !== undefined) return { price, time: candleEnd(candle.time, timeframe) };
  }
  return null;
}
