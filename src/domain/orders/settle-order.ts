import { type Account, symbolState, withPosition, withSymbolState } from '../account/account.js';
import { reduced, stopReason, withExit } from '../account/position.js';
import { orderFailed } from './failed-order.js';
import { positionsShare } from './hand-stops.js';
import { afterStopEnded } from './hand-trades.js';
import { openPosition } from './open-position.js';
import type { OrderState } from './order.js';
import { tcaOf } from './order-costs.js';
import { post, raise } from './outbox.js';
import { atLevel, type TrackedOrder } from './tracked-order.js';

const STALE_LOOKUP_MS = 10_000;

function isReplaced(account: Account, { symbol, clientId }: TrackedOrder): boolean {
  return symbolState(account, symbol).replaced?.clientId === clientId;
}

function untracked(account: Account, order: TrackedOrder): Account {
  return withSymbolState(account, order.symbol, isReplaced(account, order) ? { replaced: null } : { order: null });
}

function stopEnded(account: Account, order: TrackedOrder, time: number): Account {
  const position = account.positions[order.symbol];
  if (order.purpose !== 'stop' || !position || isReplaced(account, order)) return account;
  return withPosition(account, afterStopEnded(position, time, symbolState(account, order.symbol).dust));
}

export function settleMissing(before: Account, order: TrackedOrder, now: number): Account {
  if (isReplaced(before, order)) return untracked(before, order);
  // A stop is cancelled only just after a lookup has shown it, though that may have been a little out of date.
  const account = order.state === 'cancelling' ? stopEnded(before, order, order.since - STALE_LOOKUP_MS) : before;
  const message = `The exchange has no record of the ${order.purpose} order ${order.clientId}.`;
  const settled = orderFailed(account, order, { code: 'never_placed', message, final: false }, now);
  if (order.state === 'resting') return stopRemoved(settled, order);
  if (order.purpose !== 'entry' || order.state === 'claimed' || order.state === 'unanswered') return settled;
  const warning = `${message} There were signs that it filled. Check the ${order.symbol} balance: Tribunal does not protect it.`;
  return raise(settled, order.symbol, 'unresolved_order', `${order.clientId} dropped`, warning);
}

function stopRemoved(account: Account, { symbol, clientId }: TrackedOrder): Account {
  const message = `The stop on ${symbol} was removed from the exchange. Tribunal restores it if the position is still there and has no other.`;
  return raise(account, symbol, 'no_stop', clientId, message);
}

function settleUnfilled(account: Account, order: TrackedOrder, now: number): Account {
  const { purpose, clientId } = order;
  if (purpose === 'stop' && order.state === 'cancelling') return untracked(account, order);
  const message = `The ${purpose} order ${clientId} ended without a fill.`;
  const settled = orderFailed(account, order, { code: 'not_filled', message, final: false }, now);
  return order.state === 'resting' ? stopRemoved(settled, order) : settled;
}

/** Books an order that is final. Forgetting it in the same write is what makes each fill count once. */
export function settleDone(stored: Account, tracked: TrackedOrder, reported: OrderState, now: number): Account {
  const { symbol, purpose, handSetId } = tracked;
  const order = purpose === 'stop' && reported.stopPrice ? atLevel(tracked, reported.stopPrice) : tracked;
  const before = stopEnded(stored, order, reported.time);
  const position = before.positions[symbol];
  const state = position && handSetId !== null ? positionsShare(reported, position) : reported;
  const filled = Number(state.filled) > 0;
  const costed =
    filled || purpose !== 'stop' ? post(before, symbol, { kind: 'fill', tca: tcaOf(order, state) }) : before;
  if (!filled) return settleUnfilled(costed, order, now);

  const account = untracked(costed, order);
  if (!position) return openPosition(account, order, state, now);
  const stopped = handSetId === null ? stopReason(position, order.arrivalPrice) : 'stop';
  const reason = purpose === 'exit' && position.exit ? position.exit.reason : stopped;
  // Whatever a partial fill leaves is sold next, after a look at what is really there.
  const rest = withExit(reduced(position, state, reason), reason);
  return withPosition(account, { ...rest, audit: 'holding', venueIds: [...rest.venueIds, state.venueId] });
}
