import type Big from 'big.js';
import { type Decimal, dec } from '../decimal.js';
import { round } from '../market/window-facts.js';
import type { Tca } from '../records/tca.js';
import type { Fills, OrderState } from './order.js';
import { claimedAt, type TrackedOrder } from './tracked-order.js';

/** For display and levels. Money is always booked from the exact cost. */
export function averagePrice(cost: Decimal, quantity: Decimal): Decimal {
  return dec((Number(cost) / Number(quantity)).toPrecision(14)).toFixed();
}

/** All of an order's fees, in the quote currency. */
export function feeOf({ filled, cost, feeQuote, feeBase }: Fills): Big {
  return Number(feeBase) === 0 ? dec(feeQuote) : dec(feeBase).times(averagePrice(cost, filled)).plus(feeQuote);
}

/** A stop's decision and arrival prices are its trigger, so its slippage includes any gap. */
export function tcaOf(order: TrackedOrder, state: OrderState): Tca {
  const { clientId, symbol, side, purpose, origin, arrivalPrice, quantity } = order;
  const fillPrice = Number(state.filled) > 0 ? averagePrice(state.cost, state.filled) : null;
  const costBps = (from: Decimal, to: Decimal): number =>
    round(((side === 'buy' ? 10_000 : -10_000) * (Number(to) - Number(from))) / Number(from), 100) || 0;
  return {
    orderId: clientId,
    decisionId: origin.decisionId,
    symbol,
    time: state.time,
    side,
    purpose,
    decisionPrice: origin.price,
    arrivalPrice,
    fillPrice,
    delayMs: Math.max(0, claimedAt(order) - origin.time),
    delayCostBps: costBps(origin.price, arrivalPrice),
    slippageBps: fillPrice === null ? 0 : costBps(arrivalPrice, fillPrice),
    quantity,
    filledShare: Number(state.filled) / Number(quantity),
    fee: feeOf(state).toFixed(),
  };
}
