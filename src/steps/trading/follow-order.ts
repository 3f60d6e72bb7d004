import type { Account } from '../../domain/account/account.js';
import { dec } from '../../domain/decimal.js';
import { ExchangeAccessError, ExchangeError } from '../../domain/errors.js';
import { markOrder } from '../../domain/orders/claim-order.js';
import { raise } from '../../domain/orders/outbox.js';
import { settleDone, settleMissing, settleRejected } from '../../domain/orders/settle-order.js';
import { addMiss, isInDoubt, isMissing, requestOf, type TrackedOrder } from '../../domain/orders/tracked-order.js';
import { signOf } from '../../domain/risk/action.js';
import type { OrderWorker } from './order-worker.js';

/**
 * With the venue's receive window, long enough to prove that an order was never placed. After that, each worker spends
 * only a short while on it.
 */
const PATIENCE_MS = 40_000;
const LEAST_PATIENCE_MS = 10_000;
const MOST_PATIENCE_MS = 100_000;
const FIRST_POLL_MS = 250;
const SLOWEST_POLL_MS = 2000;

/** Writes a claim and sends its order. This is the only place that sends, and only what it has just claimed itself. */
export async function claimAndSend(worker: OrderWorker, claim: (account: Account) => Account): Promise<void> {
  const before = worker.state.order;
  await worker.commit(claim);
  const { order } = worker.state;
  if (!order || before) return;
  const result = await worker.context.exchange.send(requestOf(order), order.sendBy);
  await worker.commit((account, now) =>
    result.outcome === 'rejected'
      ? settleRejected(account, order, result, now)
      : markOrder(account, order.symbol, result.outcome === 'accepted' ? 'accepted' : 'unanswered', now),
  );
}

function mark(worker: OrderWorker, state: TrackedOrder['state']): Promise<void> {
  return worker.commit((account, now) => markOrder(account, worker.symbol, state, now));
}

/** Lookups keep finding nothing. A second witness must agree: the open orders for a stop, else the balance. */
async function concludeMissing(worker: OrderWorker, order: TrackedOrder): Promise<void> {
  const { exchange, clock } = worker.context;
  if (order.purpose === 'stop') {
    const open = await exchange.openOrders(order.symbol);
    if (open.some(({ clientId }) => clientId === order.clientId)) return mark(worker, 'resting');
  } else if (isInDoubt(order, clock.now())) {
    if (order.state === 'accepted' || order.state === 'cancelling') return;
    const { position } = worker;
    const unchanged = position
      ? dec(position.quantity).plus(position.others).times(signOf(position.side))
      : dec(order.entry?.others ?? 0);
    if (!unchanged.eq(await exchange.holding(order.symbol))) return mark(worker, 'accepted');
  }
  // A stop also leaves the open orders by filling, so the last word is a lookup made after the witness.
  if (await exchange.lookup(requestOf(order))) return;
  await worker.commit((account, now) => settleMissing(account, order, now));
}

/** One lookup, and what follows from it. Returns the misses so far. */
async function lookUp(worker: OrderWorker, order: TrackedOrder, misses: number[]): Promise<number[]> {
  const { exchange, clock } = worker.context;
  const askedAt = clock.now();
  const state = await exchange.lookup(requestOf(order));
  if (state === null) {
    const more = addMiss(misses, askedAt, order, exchange.receiveWindowMs);
    if (isMissing(more)) await concludeMissing(worker, order);
    return more;
  }
  if (state.status === 'done') await worker.commit((account, now) => settleDone(account, order, state, now));
  else if (order.purpose !== 'stop') await mark(worker, askedAt > order.sendBy ? 'cancelling' : 'accepted');
  else if (Number(state.filled) > 0) await mark(worker, 'cancelling');
  else if (order.state !== 'resting') await mark(worker, 'resting');
  return [];
}

/** A failure that is worth another try. Anything else is thrown. */
export function transient(error: unknown): ExchangeError {
  if (error instanceof ExchangeError && !(error instanceof ExchangeAccessError)) return error;
  throw error;
}

function alertUnresolved(worker: OrderWorker, { symbol, purpose, clientId }: TrackedOrder): Promise<void> {
  const exposed = purpose === 'stop' ? 'The position may have no stop' : 'It may have filled';
  const message = `The exchange does not say what became of the ${purpose} order ${clientId} on ${symbol}. ${exposed}. Tribunal keeps asking, and makes no entry meanwhile.`;
  return worker.commit((account) => raise(account, symbol, 'unresolved_order', clientId, message));
}

/** Looks the symbol's order up until it is final or a resting stop. False means that it is still unresolved. */
export async function followOrder(worker: OrderWorker): Promise<boolean> {
  const { exchange, clock } = worker.context;
  let misses: number[] = [];
  for (let pause = FIRST_POLL_MS; worker.state.order; pause = Math.min(2 * pause, SLOWEST_POLL_MS)) {
    let failure: ExchangeError | undefined;
    if (worker.state.order.state === 'cancelling') {
      await worker.keepLease();
      await exchange.cancel(requestOf(worker.state.order)).catch(transient);
    }
    try {
      misses = await lookUp(worker, worker.state.order, misses);
    } catch (error) {
      failure = transient(error);
    }
    const { order } = worker.state;
    if (!order) break;
    const rests = order.state === 'resting';
    if (rests && !failure && (misses.length === 0 || isMissing(misses))) break;

    const wanted = rests ? 0 : order.since + exchange.receiveWindowMs + PATIENCE_MS - worker.startedAt;
    if (clock.now() - worker.startedAt >= Math.min(Math.max(wanted, LEAST_PATIENCE_MS), MOST_PATIENCE_MS)) {
      if (!rests) await alertUnresolved(worker, order);
      if (failure) throw failure;
      return false;
    }
    if (!rests) await worker.keepLease();
    await clock.sleep(pause);
  }
  return true;
}
