import { type Account, type Position, withPosition, withSymbolState } from '../account/account.js';
import { isTighter, withStopAt } from '../account/position.js';
import type { Decimal } from '../decimal.js';
import type { OrderState } from './order.js';
import { raise } from './outbox.js';
import { atLevel, SEND_WITHIN_MS, type TrackedOrder } from './tracked-order.js';

export function claimAmendment(account: Account, stop: TrackedOrder, stopPrice: Decimal, now: number): Account {
  const amendment = { stopPrice, sendBy: now + SEND_WITHIN_MS };
  return withSymbolState(account, stop.symbol, { order: { ...stop, amendment } });
}

export function withoutAmendment(account: Account, stop: TrackedOrder): Account {
  return withSymbolState(account, stop.symbol, { order: { ...stop, amendment: null } });
}

/** An audit cancels the stop and places a new one, which is the slower way to move it. */
export function amendmentFailed(account: Account, position: Position, stop: TrackedOrder): Account {
  return withPosition(withoutAmendment(account, stop), { ...position, audit: 'holding' });
}

export function amendmentSeen(account: Account, stop: TrackedOrder, level: Decimal): Account {
  return withoutAmendment(account, atLevel(stop, level));
}

/** The venue shows a trigger that Tribunal did not ask for. A tighter one stands, and a looser one is moved back. */
export function stopEdited(
  before: Account,
  position: Position,
  stop: TrackedOrder,
  level: Decimal,
  now: number,
): Account {
  const { symbol } = position;
  const moved = withSymbolState(before, symbol, { order: atLevel(stop, level) });
  const account = withPosition(moved, withStopAt(position, level, now));
  const sequel = isTighter(position.side, position.stop, level)
    ? `A stop never loosens, so Tribunal moves it back to ${position.stop}.`
    : 'Tribunal keeps it there.';
  const message = `The stop on ${symbol} was moved to ${level} outside Tribunal. ${sequel}`;
  return raise(account, symbol, 'traded_by_hand', `${stop.clientId} ${level}`, message);
}

export function isResized({ state, handSetId, quantity }: TrackedOrder, seen: OrderState): boolean {
  return state === 'resting' && handSetId === null && seen.quantity !== undefined && seen.quantity !== quantity;
}

/** The audit cancels it, and a stop for what is then held takes its place. */
export function stopResized(
  account: Account,
  { symbol, clientId }: TrackedOrder,
  quantity: Decimal | undefined,
): Account {
  const position = account.positions[symbol];
  if (!position) return account;
  const message = `The stop on ${symbol} was resized to ${quantity} outside Tribunal, which replaces it with one for the whole position.`;
  return raise(
    withPosition(account, { ...position, audit: 'full' }),
    symbol,
    'traded_by_hand',
    `${clientId} size`,
    message,
  );
}
