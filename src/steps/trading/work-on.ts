import type { Account } from '../../domain/account/account.js';
import { BusyError, messageOf, ThrottledError } from '../../domain/errors.js';
import { noteFailure } from '../../domain/orders/failed-query.js';
import type { SharedItem } from '../../ports/shared-item.js';
import { accountItem } from './account-item.js';
import { OrderWorker, Overtaken, type Trading } from './order-worker.js';

const MOST_RESTARTS = 10;
/** A longer pause is left to the monitor, so that a step ends within its function's time limit. */
const THROTTLE_PATIENCE_MS = 100_000;
const LEAST_THROTTLE_PAUSE_MS = 250;

async function leaveAfter(worker: OrderWorker, error: unknown, since: number): Promise<void> {
  const { context, symbol } = worker;
  const finishing = worker.move === 'finish';
  try {
    await worker.commit((account, now) => (finishing ? account : noteFailure(account, symbol, error, since, now)));
    await worker.leave();
  } catch (failure) {
    // The lease runs out and the next worker delivers the outbox. Until the store is back, only this one can warn.
    if (failure instanceof Overtaken || !worker.holdsLease() || finishing || worker.move === 'rest') return;
    const message = `${symbol} may have NO STOP: its orders were being changed when the records could no longer be written (${messageOf(failure)}). Check the exchange.`;
    context.notifier.notify({ kind: 'alert', code: 'no_stop', symbol, message });
  }
}

/**
 * Runs work on one symbol, from the start again whenever it is overtaken or has waited out the exchange's throttling.
 * The work must bear being repeated. Workers that are given the same `item` share their reads and writes.
 */
export async function workOn(
  context: Trading,
  symbol: string,
  work: (worker: OrderWorker) => Promise<void>,
  item: SharedItem<Account> = accountItem(context.store),
): Promise<OrderWorker> {
  const { clock } = context;
  const worker = new OrderWorker(context, symbol, item);
  const giveUpAt = clock.now() + THROTTLE_PATIENCE_MS;
  let failingSince: number | undefined;
  for (let restarts = 0; restarts < MOST_RESTARTS; ) {
    await worker.open();
    try {
      await work(worker);
      await worker.leave();
      return worker;
    } catch (error) {
      if (error instanceof Overtaken) {
        restarts++;
        continue;
      }
      failingSince ??= clock.now();
      await leaveAfter(worker, error, failingSince);
      if (!(error instanceof ThrottledError) || Math.max(error.retryAt, clock.now()) > giveUpAt) throw error;
      await clock.sleep(Math.max(LEAST_THROTTLE_PAUSE_MS, error.retryAt - clock.now()));
    }
  }
  throw new BusyError(`Other workers keep changing the orders on ${symbol}. Try again in a minute.`);
}
