import { type Candle, candleEnd } from '../domain/market/candle.js';
import { countWhile } from '../domain/market/count-while.js';
import { allocationOf } from '../domain/risk/sizing-table.js';
import type { Settings } from '../domain/settings/settings.js';
import { EquityCurve } from './performance.js';
import type { Histories, Period } from './period.js';

/**
 * Each symbol's allocation, bought at the first decision's open and sold at the last close, with the fee and slippage
 * of both. It is never rebalanced, and pays no funding: a holder would own the coin.
 */
export function buyAndHold(settings: Settings, histories: Histories, { start, end }: Period): EquityCurve {
  const fee = settings.exchange.feeBps / 10_000;
  const slippage = settings.exchange.slippageBps / 10_000;
  let cash = settings.capital;
  const holdings = [...histories].map(([symbol, { candles, timeframe }]) => {
    const next = countWhile(candles, ({ time }) => time < start);
    const price = candles[next]?.open ?? (candles.at(-1) as Candle).close;
    const spent = settings.capital * allocationOf(symbol, settings);
    cash -= spent;
    const closeOf = (index: number): number =>
      index < candles.length ? candleEnd((candles[index] as Candle).time, timeframe) : Number.POSITIVE_INFINITY;
    return {
      candles,
      closeOf,
      next,
      nextClose: closeOf(next),
      price,
      quantity: spent / (price * (1 + slippage) * (1 + fee)),
    };
  });

  const curve = new EquityCurve(start, settings.capital);
  let value = 0;
  for (;;) {
    let time = Number.POSITIVE_INFINITY;
    for (const { nextClose } of holdings) time = Math.min(time, nextClose);
    if (time > end) break;
    value = 0;
    for (const holding of holdings) {
      if (holding.nextClose === time) {
        holding.price = (holding.candles[holding.next] as Candle).close;
        holding.nextClose = holding.closeOf(++holding.next);
      }
      value += holding.quantity * holding.price;
    }
    curve.mark(time, cash + value);
  }
  curve.end(end, cash + value * (1 - slippage) * (1 - fee));
  return curve;
}
