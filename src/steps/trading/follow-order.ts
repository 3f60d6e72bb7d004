import { withPosition, withSymbolState } from '../../domain/account/account.js';
import { withRules } from '../../domain/account/position.js';
import { type Decimal, dec } from '../../domain/decimal.js';
import { ExchangeAccessError, ExchangeError, ThrottledError } from '../../domain/errors.js';
import { amendmentFailed, amendmentSeen, isResized, stopEdited, stopResized } from '../../domain/orders/amend-stop.js';
import { markOrder } from '../../domain/orders/claim-order.js';
import { mustExit } from '../../domain/orders/next-move.js';
import { raise } from '../../domain/orders/outbox.js';
import { settleDone, settleMissing } from '../../domain/orders/settle-order.js';
import { pendingOrder } from '../../domain/orders/symbol-state.js';
import {
  addMiss,
  isInDoubt,
  isMissing,
  lastArrival,
  notInFuture,
  requestOf,
  type TrackedOrder,
} from '../../domain/orders/tracked-order.js';
import { signOf } from '../../domain/risk/action.js';
import { changedRules } from './look-around.js';
import type { OrderWorker } from './order-worker.js';
import { verifyAccount, verifyEntry } from './verify-account.js';

/**
 * With the venue's receive window, long enough to prove that an order was never placed. After that, each worker spends
 * only a short while on it.
 */
const PATIENCE_MS = 40_000;
const LEAST_PATIENCE_MS = 10_000;
const MOST_PATIENCE_MS = 100_000;
const FIRST_POLL_MS = 250;
const SLOWEST_POLL_MS = 2000;

function mark(worker: OrderWorker, order: TrackedOrder, state: TrackedOrder['state']): Promise<void> {
  return worker.commit((account, now) => markOrder(account, order, state, now));
}

/** Whether a position may be without a stop until this order's fate is known. */
function isUrgent({ state }: OrderWorker, order: TrackedOrder): boolean {
  if (order.purpose !== 'stop') return order.purpose === 'entry';
  return order.state !== 'resting' && order !== state.replaced;
}

/** Lookups keep finding nothing. A second witness must agree: the open orders for a stop, else the balance. */
async function concludeMissing(worker: OrderWorker, order: TrackedOrder): Promise<void> {
  const { exchange, clock } = worker.context;
  const { position } = worker;
  if (order.purpose === 'stop') {
    const open = await exchange.openOrders(order.symbol, true);
    if (open.some(({ clientId }) => clientId === order.clientId)) return mark(worker, order, 'resting');
    if (position && order.state === 'resting') await verifyEntry(worker, position);
  } else if (isInDoubt(order, clock.now())) {
    if (order.state === 'accepted' || order.state === 'cancelling') return;
    const unchanged = position
      ? dec(position.quantity).plus(position.others).times(signOf(position.side))
      : dec(order.entry?.others ?? 0);
    if (!unchanged.eq(await exchange.holding(order.symbol, true))) return mark(worker, order, 'accepted');
  }
  // A stop also leaves the open orders by filling, so the last word is a lookup made after the witness.
  if (await exchange.lookup(requestOf(order), true)) return;
  await worker.commit((account, now) => settleMissing(account, order, now));
}

/** Compares a resting stop's trigger on the venue with the one that Tribunal last asked for. */
async function compareLevel(
  worker: OrderWorker,
  stop: TrackedOrder,
  level: Decimal | undefined,
  askedAt: number,
): Promise<void> {
  const { position, context } = worker;
  const { amendment } = stop;
  if (!position) return;
  if (amendment && level === amendment.stopPrice)
    return worker.commit((account) => amendmentSeen(account, stop, level));
  const moved = level !== undefined && level !== stop.stopPrice;
  const lapsed = amendment && askedAt > lastArrival(amendment.sendBy, context.exchange.receiveWindowMs);
  if (amendment ? !lapsed : !moved) return;
  // A venue whose tick has changed may round a trigger instead of refusing it.
  const rules = await changedRules(worker);
  await worker.commit((account, now) => {
    const current = rules ? withRules(position, rules, now) : position;
    if (amendment || !level) return amendmentFailed(account, current, stop);
    return stopEdited(withPosition(account, current), current, stop, level, now);
  });
}

/** One lookup, and what follows from it. Returns the misses so far. */
async function lookUp(worker: OrderWorker, order: TrackedOrder, misses: number[]): Promise<number[]> {
  const { exchange, clock } = worker.context;
  const askedAt = clock.now();
  const state = await exchange.lookup(requestOf(order), isUrgent(worker, order));
  if (state === null) {
    await verifyAccount(worker);
    const more = addMiss(misses, askedAt, order, exchange.receiveWindowMs);
    if (isMissing(more)) await concludeMissing(worker, order);
    return more;
  }
  if (state.status === 'done') await worker.commit((account, now) => settleDone(account, order, state, now));
  else if (order.purpose !== 'stop') await mark(worker, order, askedAt > order.sendBy ? 'cancelling' : 'accepted');
  else if (Number(state.filled) > 0) await mark(worker, order, 'cancelling');
  else if (isResized(order, state)) await worker.commit((account) => stopResized(account, order, state.quantity));
  else if (order.state === 'resting') await compareLevel(worker, order, state.stopPrice, askedAt);
  else await mark(worker, order, 'resting');
  return [];
}

/** A failure that is worth another try at once. Anything else is thrown. */
function transient(error: unknown): ExchangeError {
  if (error instanceof ExchangeAccessError || error instanceof ThrottledError || !(error instanceof ExchangeError))
    throw error;
  return error;
}

function alertUnresolved(worker: OrderWorker, { symbol, purpose, clientId }: TrackedOrder): Promise<void> {
  const exposed = purpose === 'stop' ? 'The position may have no stop' : 'It may have filled';
  const message = `The exchange does not say what became of the ${purpose} order ${clientId} on ${symbol}. ${exposed}. Tribunal keeps asking, and makes no entry meanwhile.`;
  return worker.commit((account) => raise(account, symbol, 'unresolved_order', clientId, message));
}

function current({ state }: OrderWorker, clientId: string): TrackedOrder | undefined {
  return [state.order, state.replaced].find((order) => order?.clientId === clientId) ?? undefined;
}

async function allowForClock(worker: OrderWorker): Promise<void> {
  const now = worker.context.clock.now();
  const { state, symbol } = worker;
  worker.startedAt = Math.min(worker.startedAt, now);
  const order = state.order && notInFuture(state.order, now);
  const replaced = state.replaced && notInFuture(state.replaced, now);
  if (order === state.order && replaced === state.replaced) return;
  await worker.commit((account) => withSymbolState(account, symbol, { order, replaced }));
}

/** Looks the symbol's order up until it is final or a resting stop. False means that it is still unresolved. */
export async function followOrder(worker: OrderWorker): Promise<boolean> {
  const { exchange, clock } = worker.context;
  const followed = pendingOrder(worker.state) ?? worker.state.order;
  if (!followed) return true;
  let misses: number[] = [];
  for (let pause = FIRST_POLL_MS; ; pause = Math.min(2 * pause, SLOWEST_POLL_MS)) {
    await allowForClock(worker);
    const asked = current(worker, followed.clientId) ?? followed;
    let failure: ExchangeError | undefined;
    if (asked.state === 'cancelling') {
      await worker.keepLease();
      await exchange.cancel(requestOf(asked)).catch(transient);
    }
    try {
      misses = await lookUp(worker, asked, misses);
    } catch (error) {
      failure = transient(error);
    }
    const order = current(worker, followed.clientId);
    if (!order) return true;
    const rests = order.state === 'resting';
    const awaitsLevel = order.amendment !== null && !mustExit(worker.position, clock.now());
    if (rests && !awaitsLevel && !failure && (misses.length === 0 || isMissing(misses))) return true;

    // A stop that the venue no longer shows has probably gone, so that is seen through however slow the lookups are.
    const vanished = rests && misses.length > 0;
    const ordinary = rests ? 0 : order.since + exchange.receiveWindowMs + PATIENCE_MS - worker.startedAt;
    const wanted = vanished ? MOST_PATIENCE_MS : ordinary;
    if (clock.now() - worker.startedAt >= Math.min(Math.max(wanted, LEAST_PATIENCE_MS), MOST_PATIENCE_MS)) {
      if (!rests || vanished) await alertUnresolved(worker, order);
      if (failure) throw failure;
      return false;
    }
    if (!rests) await worker.keepLease();
    await clock.sleep(pause);
  }
}
