import { dec, toDecimal } from '../decimal.js';
import type { Fills, FundingPayment } from '../orders/order.js';
import { averagePrice, feeOf } from '../orders/order-costs.js';
import type { Origin } from '../orders/tracked-order.js';
import type { ExitReason } from '../records/trade.js';
import { signOf } from '../risk/action.js';
import type { Position } from './account.js';

/** Marks the position to be closed at once. The first reason stands. `origin` is the price that called for it, if any. */
export function withExit(position: Position, reason: ExitReason, origin: Origin | null = null): Position {
  return { ...position, exit: { ...(position.exit ?? { reason, origin }), retryAt: 0 }, failures: 0 };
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
