import { type Account, type Position, symbolState, withPosition, withSymbolState } from '../account/account.js';
import { stopReason, withExit } from '../account/position.js';
import { hold } from '../risk/action.js';
import { mustExit, RETRY_MS } from './next-move.js';
import type { Rejection } from './order.js';
import { post, raise, raiseDaily } from './outbox.js';
import type { TrackedOrder } from './tracked-order.js';

const MOST_FAILURES = 3;

/** Why an order came to nothing. */
interface Failure {
  code: 'order_rejected' | 'never_placed' | 'not_filled';
  message: string;
  /** Sending the same stop again would be pointless. */
  final: boolean;
}

/**
 * Forgets an order that the venue does not have. The stop that it was to replace is the symbol's order again: resting if
 * it is known to be `untouched`, and otherwise still to be cancelled.
 */
export function withoutOrder(account: Account, symbol: string, untouched: boolean): Account {
  const { replaced } = symbolState(account, symbol);
  const order = replaced && untouched ? ({ ...replaced, state: 'resting' } as const) : replaced;
  return withSymbolState(account, symbol, { order, replaced: null });
}

function stopFailed(account: Account, position: Position, failure: Failure, now: number): Account {
  const { symbol, id, exit } = position;
  if (mustExit(position, now)) return withPosition(account, position);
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
  const message = `${symbol} could not be closed: ${failure.message} Tribunal keeps a stop on it and tries again every minute.`;
  return raise(waiting, symbol, 'unresolved_order', `${id} exit`, message);
}

/** An entry is dropped for good. A stop or an exit is claimed anew by the next move. */
export function orderFailed(before: Account, order: TrackedOrder, failure: Failure, now: number): Account {
  const { symbol, purpose } = order;
  const account = withoutOrder(before, symbol, false);
  const position = account.positions[symbol];
  if (!position) {
    const action = hold({ ...failure, numbers: {} }, order.entry?.action.proposal);
    return post(account, symbol, { kind: 'outcome', planId: order.origin.decisionId, action });
  }
  // Unless it was refused at once, the user has had time to act, or was the one who removed it.
  const audited: Position = { ...position, audit: failure.code === 'order_rejected' ? 'holding' : 'full' };
  // The old stop may have been in the way, so the real tries begin once it is cancelled.
  if (symbolState(before, symbol).replaced) return withPosition(account, audited);
  return (purpose === 'stop' ? stopFailed : exitFailed)(account, audited, failure, now);
}

/** The price passed a stop's new level before the venue had it. That is the stop's own exit, and no fault. */
export function levelPassed(position: Position): Position {
  return position.exit ? position : withExit(position, stopReason(position, position.stop));
}

/** The same while the old stop still rests. Should the exit fail, the new level waits as well. */
export function levelPassedBeforeMove(position: Position, now: number): Position {
  return { ...levelPassed(position), stopRetryAt: now + RETRY_MS };
}

/** `overlapped`: a stop that the order was to replace was left alone by the request. */
export function settleRejected(
  before: Account,
  order: TrackedOrder,
  { cause, message: reply }: Rejection,
  overlapped: boolean,
  now: number,
): Account {
  const { symbol, purpose } = order;
  const message = `The exchange rejected the ${purpose} order (${reply}).`;
  const failure = { code: 'order_rejected', message, final: cause !== 'expired' && cause !== 'price_limit' } as const;
  let account = cause === 'access' ? raiseDaily(before, symbol, 'key_rejected', message, now) : before;
  const position = account.positions[symbol];
  if (position && overlapped) {
    // These refusals are about the market, so cancelling the stop would not help.
    const kept = withoutOrder(account, symbol, true);
    if (cause === 'would_trigger') return withPosition(kept, levelPassedBeforeMove(position, now));
    if (cause === 'price_limit' && purpose === 'exit') return exitFailed(kept, position, failure, now);
  }
  if (cause === 'would_trigger' && position && position.stops.length > 1) {
    account = withPosition(account, levelPassed(position));
  }
  return orderFailed(account, order, failure, now);
}
