import { type Account, type Position, withPosition, withSymbolState } from '../account/account.js';
import { isTighter, withStopAt } from '../account/position.js';
import { type Decimal, dec, toDecimal } from '../decimal.js';
import { closingSide, newOrder, stopTerms } from './claim-order.js';
import { installationOf } from './client-id.js';
import { isAboutAll, isShared } from './hand-trades.js';
import type { OpenOrder, OrderState } from './order.js';
import { raise } from './outbox.js';

export type HandStop = OpenOrder & { stopPrice: Decimal };

function sizeOf({ quantity }: OpenOrder, position: Position): number {
  return quantity === null ? Number(position.quantity) + Number(position.others) : Number(quantity);
}

function isOfItsSize(order: OpenOrder, position: Position): boolean {
  return isAboutAll(position, sizeOf(order, position));
}

/** A stop that is sized for the user's own coins alone does not protect the position. */
function covers(order: OpenOrder, position: Position): boolean {
  const beyondOwn = sizeOf(order, position) - Number(position.others);
  return isOfItsSize(order, position) || isAboutAll(position, Math.min(beyondOwn, Number(position.quantity)));
}

/** An order for more than a booked sale has left may be the one that made that sale, which would then count twice. */
function mayHaveFilled({ quantity }: OpenOrder, { closed, others, quantity: left }: Position): boolean {
  return closed !== null && quantity !== null && dec(left).plus(others).lt(quantity);
}

/** A looser stop gets replaced, which one that protects more than the position should be spared. */
function isWorthTakingOn(stop: HandStop, position: Position): boolean {
  return (
    isOfItsSize(stop, position) || (covers(stop, position) && !isTighter(position.side, position.stop, stop.stopPrice))
  );
}

/**
 * The user's orders that would close the position at a trigger. When the position's coins are `locked`, Tribunal can
 * neither place a stop nor sell, so any stop that holds them counts.
 */
export function handStops(position: Position, orders: OpenOrder[], dust: Decimal, locked: boolean): HandStop[] {
  const holdsOurs = (stop: HandStop): boolean => locked && (covers(stop, position) || !isShared(position, dust));
  return orders
    .filter((order): order is HandStop => order.stopPrice !== null && order.side === closingSide(position))
    .filter((stop) => installationOf(stop.clientId) === null && !mayHaveFilled(stop, position))
    .filter((stop) => isWorthTakingOn(stop, position) || holdsOurs(stop));
}

/** The tightest on the losing side of the price. Some venues list a take-profit just as they list a stop. */
export function tightestStop({ side }: Position, stops: HandStop[], price: number): HandStop | undefined {
  return stops
    .filter(({ stopPrice }) => isTighter(side, price, stopPrice))
    .sort((a, b) => (isTighter(side, a.stopPrice, b.stopPrice) ? -1 : 1))[0];
}

function sizeWarning(stop: HandStop, position: Position): string {
  return covers(stop, position)
    ? 'What you hold beside the position then has no stop.'
    : `It covers only ${stop.quantity} of ${position.quantity}. Tribunal sells the rest once it fills, but only while it is running.`;
}

/** From here on the user's stop is the position's own: it is watched, and its fill ends the trade. */
export function adoptStop(before: Account, position: Position, stop: HandStop, now: number): Account {
  const { symbol, side } = position;
  const level = toDecimal(stop.stopPrice);
  const terms = { ...stopTerms(position, level, now), quantity: stop.quantity ?? position.quantity };
  const order = { ...newOrder(stop.clientId, terms, now), handSetId: stop.venueId, state: 'resting' } as const;
  const exit = position.exit?.reason === 'no_stop' ? null : position.exit;
  const protectedAgain = {
    ...withStopAt(position, level, now),
    exit,
    audit: 'none',
    failures: 0,
    stopRetryAt: 0,
  } as const;
  const account = withPosition(withSymbolState(before, symbol, { order }), protectedAgain);
  const message = [
    `A stop at ${level} was set on ${symbol} by hand.`,
    isTighter(side, position.stop, level)
      ? `A stop never loosens, so Tribunal replaces it with its own at ${position.stop}.`
      : "Tribunal keeps it as the position's stop, and cancels it, with any take-profit tied to it, when it exits or trails past it.",
    ...(isOfItsSize(stop, position) ? [] : [sizeWarning(stop, position)]),
  ].join(' ');
  return raise(account, symbol, 'traded_by_hand', `stop ${stop.venueId}`, message);
}

/** A stop set by hand may also sell the user's own coins. Those are no part of the trade. */
export function positionsShare(state: OrderState, { quantity }: Position): OrderState {
  if (dec(state.filled).lte(quantity)) return state;
  const share = (amount: Decimal): Decimal => dec(amount).times(quantity).div(state.filled).toFixed();
  return {
    ...state,
    filled: quantity,
    cost: share(state.cost),
    feeQuote: share(state.feeQuote),
    feeBase: share(state.feeBase),
  };
}
