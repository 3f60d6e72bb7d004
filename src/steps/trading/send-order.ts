import { type Account, type Position, withPosition } from '../../domain/account/account.js';
import { withRules } from '../../domain/account/position.js';
import { ThrottledError } from '../../domain/errors.js';
import type { Instrument } from '../../domain/market/instrument.js';
import { amendmentFailed, claimAmendment, withoutAmendment } from '../../domain/orders/amend-stop.js';
import { markOrder } from '../../domain/orders/claim-order.js';
import { levelPassedBeforeMove, settleRejected, withoutOrder } from '../../domain/orders/failed-order.js';
import { adoptStop } from '../../domain/orders/hand-stops.js';
import type { Rejection } from '../../domain/orders/order.js';
import { requestOf, type TrackedOrder } from '../../domain/orders/tracked-order.js';
import { changedRules, pickHandStop } from './look-around.js';
import type { OrderWorker } from './order-worker.js';

/** New rules that explain a rejection. If a halt explains it, the claim is `withdrawn`, so the old stop stays as it is. */
async function newRules(
  worker: OrderWorker,
  { cause }: Rejection,
  withdrawn: (account: Account) => Account,
): Promise<Instrument | undefined> {
  if (cause !== 'size' && cause !== 'other') return undefined;
  return changedRules(worker).catch(async (halt: unknown) => {
    await worker.commit(withdrawn);
    throw halt;
  });
}

/** A rejection that new rules or a stop of the user's explain uses up no try. */
async function rejected(
  worker: OrderWorker,
  order: TrackedOrder,
  rejection: Rejection,
  overlapped: boolean,
): Promise<void> {
  const { position, symbol, state } = worker;
  const rules = await newRules(worker, rejection, (account) => withoutOrder(account, symbol, true));
  if (position && rules) {
    // A larger step can turn the whole position into dust, so what is really there is looked at first.
    const checked: Position = state.replaced ? position : { ...position, audit: 'holding' };
    return worker.commit((account, now) =>
      withPosition(withoutOrder(account, symbol, overlapped), withRules(checked, rules, now)),
    );
  }
  const { exchange, settings } = worker.context;
  const lacksFunds = position && rejection.cause === 'funds' && !state.replaced;
  const orders = lacksFunds ? await exchange.openOrders(symbol, true).catch(() => []) : [];
  const handStop = position && (await pickHandStop(worker, position, orders, settings.exchange.market === 'spot'));
  return worker.commit((account, now) =>
    position && handStop
      ? adoptStop(account, position, handStop, now)
      : settleRejected(account, order, rejection, overlapped, now),
  );
}

/** Claims an order and sends it. This is the only place that sends one, and only what it has just claimed itself. */
export async function claimAndSend(worker: OrderWorker, claim: (account: Account) => Account): Promise<void> {
  const { exchange } = worker.context;
  const before = worker.state.order;
  await worker.commit(claim);
  const { order, replaced } = worker.state;
  if (!order || order.clientId === before?.clientId) return;
  const replaces = replaced && exchange.stopMove === 'replace' ? requestOf(replaced) : undefined;
  const result = await exchange.send({ ...requestOf(order), replaces }, order.sendBy);
  if (result.outcome === 'rejected') return rejected(worker, order, result, replaced !== null && !replaces);
  if (result.outcome === 'throttled') {
    await worker.commit((account) => withoutOrder(account, order.symbol, true));
    throw new ThrottledError(result.message, result.retryAt);
  }
  const state = result.outcome === 'accepted' ? 'accepted' : 'unanswered';
  await worker.commit((account, now) => markOrder(account, order, state, now));
}

/** Claims a change of the resting stop's trigger and sends it. A lookup then shows whether it was made. */
export async function amend(worker: OrderWorker, position: Position): Promise<void> {
  const stop = worker.state.order;
  if (!stop) return;
  await worker.commit((account, now) => claimAmendment(account, stop, position.stop, now));
  const sendBy = worker.state.order?.amendment?.sendBy ?? 0;
  const result = await worker.context.exchange.amend({ ...requestOf(stop), stopPrice: position.stop }, sendBy);
  if (result.outcome === 'throttled') {
    await worker.commit((account) => withoutAmendment(account, stop));
    throw new ThrottledError(result.message, result.retryAt);
  }
  if (result.outcome !== 'rejected') return;
  const rules = await newRules(worker, result, (account) => withoutAmendment(account, stop));
  await worker.commit((account, now) => {
    const kept = withoutAmendment(account, stop);
    if (rules) return withPosition(kept, withRules(position, rules, now));
    if (result.cause === 'would_trigger') return withPosition(kept, levelPassedBeforeMove(position, now));
    return amendmentFailed(account, position, stop);
  });
}
