import { type Account, type Position, symbolState, withPosition, withSymbolState } from '../account/account.js';
import { reduced, withExit } from '../account/position.js';
import { hold } from '../risk/action.js';
import { isoDate, MINUTE_MS } from '../time.js';
import { afterStopEnded } from './hand-trades.js';
import { openPosition } from './open-position.js';
import type { OrderState, SendResult } from './order.js';
import { tcaOf } from './order-costs.js';
import { post, raise } from './outbox.js';
import type { TrackedOrder } from './tracked-order.js';

const MOST_FAILURES = 3;
const RETRY_MS = MINUTE_MS;
const STALE_LOOKUP_MS = 10_000;

/** Why an order came to nothing. */
interface Failure {
  code: 'order_rejected' | 'never_placed' | 'not_filled';
  message: string;
  /** Sending the same stop again would be pointless. */
  final: boolean;
}

function stopFailed(account: Account, position: Position, failure: Failure, now: number): Account {
  const { symbol, id, exit } = position;
  if (exit && now >= exit.retryAt) return withPosition(account, position);
  const failures = position.failures + 1;
  if (!failure.final && failures < MOST_FAILURES) return withPosition(account, { ...position, failures });
  if (exit) {
    const message = `${symbol} has NO STOP and cannot be closed: ${failure.message} Tribunal tries again every minute. Check the exchange now.`;
    const waiting = withPosition(account, { ...position, failures: 0, stopRetryAt: now + RETRY_MS });
    return raise(waiting, symbol, 'no_stop', `${id} stuck`, message);
  }
  const message = `The stop on ${symbol} could not be placed, so the position is being closed: ${failure.message}`;
  return raise(withPosition(account, withExit(position, 'no_stop')), symbol, 'no_stop', id, message);
}

/** An exit that keeps failing gives way to the stop, so that the position does not wait unprotected. */
function exitFailed(account: Account, position: Position, failure: Failure, now: number): Account {
  const { symbol, id, exit } = position;
  const failures = position.failures + 1;
  if (failures < MOST_FAILURES || !exit) return withPosition(account, { ...position, failures });
  const waiting = withPosition(account, { ...position, failures: 0, exit: { ...exit, retryAt: now + RETRY_MS } });
  const message = `${symbol} could not be closed: ${failure.message} Tribunal puts the stop back and tries again every minute.`;
  return raise(waiting, symbol, 'unresolved_order', `${id} exit`, message);
}

/** An entry is dropped for good. A stop or an exit gets a new claim from the next move. */
function failed(before: Account, order: TrackedOrder, failure: Failure, now: number): Account {
  const { symbol, purpose } = order;
  const account = withSymbolState(before, symbol, { order: null });
  const position = account.positions[symbol];
  if (!position) {
    const action = hold({ ...failure, numbers: {} }, order.entry?.action.proposal);
    return post(account, symbol, { kind: 'outcome', planId: order.origin.decisionId, action });
  }
  // An order that was once alive, and has gone without a fill, may have gone by the user's hand.
  const audit = order.state === 'resting' || order.state === 'cancelling' ? 'needed' : 'wanted';
  return (purpose === 'stop' ? stopFailed : exitFailed)(account, { ...position, audit }, failure, now);
}

export function settleRejected(
  before: Account,
  order: TrackedOrder,
  { cause, message: reply }: Extract<SendResult, { outcome: 'rejected' }>,
  now: number,
): Account {
  const { symbol } = order;
  const message = `The exchange rejected the ${order.purpose} order (${reply}).`;
  let account = cause === 'access' ? raise(before, symbol, 'key_rejected', isoDate(now), message) : before;
  const position = account.positions[symbol];
  // The price passed a trailed stop while it was being moved: that is the stop's own exit, and no fault.
  if (cause === 'would_trigger' && position && position.stops.length > 1 && !position.exit) {
    account = withPosition(account, withExit(position, 'trailing_stop'));
  }
  return failed(account, order, { code: 'order_rejected', message, final: cause !== 'expired' }, now);
}

function stopEnded(account: Account, { symbol, purpose }: TrackedOrder, time: number): Account {
  const position = account.positions[symbol];
  if (purpose !== 'stop' || !position) return account;
  return withPosition(account, afterStopEnded(position, time, symbolState(account, symbol).dust));
}

export function settleMissing(before: Account, order: TrackedOrder, now: number): Account {
  // A stop is cancelled only just after a lookup has shown it, though that may have been a little out of date.
  const account = order.state === 'cancelling' ? stopEnded(before, order, order.since - STALE_LOOKUP_MS) : before;
  const message = `The exchange has no record of the ${order.purpose} order ${order.clientId}.`;
  const settled = failed(account, order, { code: 'never_placed', message, final: false }, now);
  if (order.purpose !== 'entry' || order.state === 'claimed' || order.state === 'unanswered') return settled;
  const warning = `${message} There were signs that it filled. Check the ${order.symbol} balance: Tribunal does not protect it.`;
  return raise(settled, order.symbol, 'unresolved_order', `${order.clientId} dropped`, warning);
}

function settleUnfilled(account: Account, order: TrackedOrder, now: number): Account {
  const { symbol, purpose, clientId } = order;
  if (purpose === 'stop' && order.state === 'cancelling') return withSymbolState(account, symbol, { order: null });
  const message = `The ${purpose} order ${clientId} ended without a fill.`;
  const settled = failed(account, order, { code: 'not_filled', message, final: false }, now);
  if (order.state !== 'resting') return settled;
  const warning = `The stop on ${symbol} was removed from the exchange. Tribunal restores it if the position is still there.`;
  return raise(settled, symbol, 'no_stop', clientId, warning);
}

/** Books an order that is final. Removing the claim in the same write is what makes each fill count once. */
export function settleDone(stored: Account, order: TrackedOrder, state: OrderState, now: number): Account {
  const { symbol, purpose } = order;
  const before = stopEnded(stored, order, state.time);
  const filled = Number(state.filled) > 0;
  const costed =
    filled || purpose !== 'stop' ? post(before, symbol, { kind: 'fill', tca: tcaOf(order, state) }) : before;
  if (!filled) return settleUnfilled(costed, order, now);

  const account = withSymbolState(costed, symbol, { order: null });
  const position = account.positions[symbol];
  if (!position) return openPosition(account, order, state);
  const stopReason = Number(order.stopPrice) === position.stops[0]?.price ? 'stop' : 'trailing_stop';
  const reason = purpose === 'exit' && position.exit ? position.exit.reason : stopReason;
  // Whatever a partial fill leaves is sold next, after a look at what is really there.
  const rest = withExit(reduced(position, state, reason), reason);
  return withPosition(account, { ...rest, audit: 'wanted', venueIds: [...rest.venueIds, state.venueId] });
}
