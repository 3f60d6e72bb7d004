import { type Position, withPosition } from '../../domain/account/account.js';
import { finishTrade } from '../../domain/account/finish-trade.js';
import { funded } from '../../domain/account/position.js';
import { timeframeMs } from '../../domain/market/candle.js';
import { claimExit, claimStop, markOrder } from '../../domain/orders/claim-order.js';
import { mustExit } from '../../domain/orders/next-move.js';
import { audit } from './audit.js';
import { followOrder } from './follow-order.js';
import { closingPrice } from './look-around.js';
import type { OrderWorker } from './order-worker.js';
import { amend, claimAndSend } from './send-order.js';
import { verifyAccount, verifyEntry } from './verify-account.js';

const RETRY_PAUSE_MS = 1000;

async function pauseAfterFailure({ context }: OrderWorker, { failures }: Position): Promise<void> {
  if (failures > 0) await context.clock.sleep(RETRY_PAUSE_MS);
}

async function protect(worker: OrderWorker, position: Position): Promise<void> {
  await pauseAfterFailure(worker, position);
  await claimAndSend(worker, (account) => claimStop(account, position, worker.claimant));
}

async function exit(worker: OrderWorker, position: Position, price: number): Promise<void> {
  await pauseAfterFailure(worker, position);
  await claimAndSend(worker, (account) => claimExit(account, position, price, worker.claimant));
}

async function cancel(worker: OrderWorker): Promise<void> {
  const { order } = worker.state;
  if (order) await worker.commit((account, now) => markOrder(account, order, 'cancelling', now));
}

async function finish(worker: OrderWorker, position: Position): Promise<void> {
  const { exchange, market, settings } = worker.context;
  const spot = settings.exchange.market === 'spot';
  const payments = spot ? [] : await exchange.funding(worker.symbol, position.fundedTo);
  // A remainder that could not be traded has gone on paying after the last fill.
  const endedAt = Number(position.quantity) === 0 ? position.closed?.time : undefined;
  const cooldownMs = settings.protections.cooldownCandles * timeframeMs(market.timeframe);
  await worker.commit((account, now) =>
    finishTrade(account, funded(position, payments, endedAt ?? now), { cooldownMs, spot }, now),
  );
}

/** Makes moves until the symbol is flat or its stop rests. False means that an order is still unresolved. */
export async function advance(worker: OrderWorker): Promise<boolean> {
  const { context } = worker;
  let arrivalPrice: number | undefined;
  for (;;) {
    const { move, position } = worker;
    if (move === 'follow') {
      if (!(await followOrder(worker))) return false;
    } else if (move === 'rest' || !position) return true;
    else if (move === 'exit' || (move === 'cancel' && mustExit(position, context.clock.now()))) {
      // Quoted before the stop is cancelled, so that no position waits for a price without one.
      arrivalPrice ??= await closingPrice(context, position);
      await (move === 'exit' ? exit(worker, position, arrivalPrice) : cancel(worker));
    } else await { amend, audit, cancel, protect, finish }[move](worker, position);
  }
}

/**
 * Checks that a stop thought to rest still does, as it may have filled or been removed. A position that was left with
 * no order has no such proof of its account, and its alert may have sent the user to the exchange.
 */
export async function checkOrders(worker: OrderWorker): Promise<boolean> {
  const { position, state, context } = worker;
  if (position && !state.order && !state.replaced) {
    const unknown = position.accountId === null && context.settings.exchange.mode !== 'paper';
    await (unknown ? verifyEntry(worker, position) : verifyAccount(worker));
    await worker.commit((account) => withPosition(account, { ...position, audit: 'full' }));
  }
  return followOrder(worker);
}

export async function catchUp(worker: OrderWorker): Promise<boolean> {
  return (await checkOrders(worker)) && advance(worker);
}
