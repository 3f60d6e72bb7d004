import { type Candle, candleEnd, type Timeframe } from '../../domain/market/candle.js';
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
  for (const { time, open, high, low, close } of candles) {
    // Of the candle in which the stop was placed, only the close is known to have come afterwards.
    const whole = time >= stop.placedAt;
    if (!reaches(stop, whole ? (stop.side === 'sell' ? low : high) : close)) continue;
    return { price: whole && reaches(stop, open) ? open : stop.price, time: candleEnd(time, timeframe) };
  }
  return null;
}
