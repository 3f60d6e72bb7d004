import type Big from 'big.js';
import { type Decimal, dec, roundToStep, toDecimal } from '../decimal.js';
import type { Instrument } from '../market/instrument.js';
import type { Fills, FundingPayment } from '../orders/order.js';
import { averagePrice, feeOf } from '../orders/order-costs.js';
import type { Origin } from '../orders/tracked-order.js';
import type { ExitReason } from '../records/trade.js';
import { type Side, signOf } from '../risk/action.js';
import { stopPrice } from '../risk/stops.js';
import type { Position } from './account.js';

export function sellable({ quantity, instrument }: Position): Big {
  return roundToStep(dec(quantity), instrument.quantityStep, 'down');
}

/** Whether a stop at `level` would end the position sooner than one at `other`. */
export function isTighter(side: Side, level: Decimal | number, other: Decimal | number): boolean {
  return signOf(side) * (Number(level) - Number(other)) > 0;
}

/** The only way a stop changes, so it never loosens. */
export function withStopAt(position: Position, stop: Decimal, now: number): Position {
  if (!isTighter(position.side, stop, position.stop)) return position;
  return { ...position, stop, stops: [...position.stops, { time: now, price: Number(stop) }] };
}

/** Under new rules the stop moves onto the new price grid. */
export function withRules(position: Position, instrument: Instrument, now: number): Position {
  const stop = stopPrice(position.side, Number(position.stop), instrument.priceStep);
  return withStopAt({ ...position, instrument }, stop, now);
}

export function stopReason({ trails, stops }: Position, level: Decimal): ExitReason {
  return trails && Number(level) !== stops[0]?.price ? 'trailing_stop' : 'stop';
}

/**
 * Marks the position to be closed at once. The first reason stands, except `no_stop`, which a stop of the user's
 * can take back. `origin` is the price that called for it, if any.
 */
export function withExit(position: Position, reason: ExitReason, origin: Origin | null = null): Position {
  const standing = position.exit?.reason === 'no_stop' ? null : position.exit;
  return { ...position, exit: { ...(standing ?? { reason, origin }), retryAt: 0 }, failures: 0 };
}

/** Books closing fills. */
export function reduced(position: Position, fills: Fills, reason: ExitReason): Position {
  const { filled, cost, feeQuote, feeBase, time } = fills;
  const { closed } = position;
  const left = dec(position.quantity).minus(filled).minus(feeBase);
  return {
    ...position,
    quantity: left.gt(0) ? left.toFixed() : '0',
    mark: Number(averagePrice(cost, filled)),
    markedAt: time,
    cash: dec(cost).times(signOf(position.side)).minus(feeQuote).plus(position.cash).toFixed(),
    fees: feeOf(fills).plus(position.fees).toFixed(),
    closed: {
      quantity: toDecimal(dec(filled).plus(closed?.quantity ?? 0)),
      cost: toDecimal(dec(cost).plus(closed?.cost ?? 0)),
      time: Math.max(time, closed?.time ?? position.openedAt),
      reason,
    },
  };
}

/** Books the payments since the last one booked, up to `until`. What the user holds beside it bears its own share. */
export function funded(position: Position, payments: FundingPayment[], until: number): Position {
  const { quantity, others, closed } = position;
  const due = payments.filter(({ time }) => time > position.fundedTo && time <= until);
  let amount = due.reduce((sum, payment) => sum.plus(payment.amount), dec(0));
  if (Number(others) > 0) {
    const ours = dec(Number(quantity) > 0 ? quantity : (closed?.quantity ?? 0));
    amount = amount.times(ours).div(ours.plus(others));
  }
  return {
    ...position,
    cash: amount.plus(position.cash).toFixed(),
    funding: amount.plus(position.funding).toFixed(),
    fundedTo: due.reduce((last, { time }) => Math.max(last, time), position.fundedTo),
    fundingCheckedAt: until,
  };
}
