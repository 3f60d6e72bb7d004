import type { MarketInterface as Market } from 'ccxt';
import { dec, toDecimal } from '../../../domain/decimal.js';
import type { OrderState } from '../../../domain/orders/order.js';
import type { Settings } from '../../../domain/settings/settings.js';
import type { Execution } from '../venues/venue.js';
import { feeValuer, isTakenFromCoins } from './fees.js';

/** Adds up an order's fills and values their fees. */
export async function stateOf(
  execution: Execution,
  market: Market,
  exchange: Settings['exchange'],
): Promise<OrderState> {
  const valueFee = feeValuer(exchange, market);
  let [filled, cost, feeQuote, feeBase] = [dec(0), dec(0), dec(0), dec(0)];
  for (const fill of execution.fills) {
    filled = filled.plus(fill.quantity);
    cost = cost.plus(dec(fill.price).times(fill.quantity));
    if (isTakenFromCoins(market, fill)) feeBase = feeBase.plus(fill.fee.amount);
    else feeQuote = feeQuote.plus(await valueFee(fill));
  }
  return {
    status: execution.done ? 'done' : 'open',
    venueId: execution.venueId,
    filled: toDecimal(filled),
    cost: toDecimal(cost),
    feeQuote: toDecimal(feeQuote),
    feeBase: toDecimal(feeBase),
    time: execution.time,
    ...(execution.stopPrice && { stopPrice: execution.stopPrice, quantity: execution.quantity }),
  };
}
