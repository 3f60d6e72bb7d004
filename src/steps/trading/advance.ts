import { type Position, withPosition } from '../../domain/account/account.js';
import { finishTrade } from '../../domain/account/finish-trade.js';
import { funded } from '../../domain/account/position.js';
import { timeframeMs } from '../../domain/market/candle.js';
import { claimExit, claimStop, markOrder } from '../../domain/orders/claim-order.js';
import { bookHandTrades, isShared, shortfall } from '../../domain/orders/hand-trades.js';
import { claimAndSend, followOrder, transient } from './follow-order.js';
import type { OrderWorker } from './order-worker.js';

const RETRY_PAUSE_MS = 1000;

async function audit(worker: OrderWorker, position: Position): Promise<void> {
  const { exchange } = worker.context;
  const { symbol } = position;
  try {
    const holding = await exchange.holding(symbol);
    const isShort = shortfall(position, holding, position.others).gt(0);
    const fills = isShort ? await exchange.fills(symbol, position.handFillsTo) : [];
    await worker.commit((account, now) => bookHandTrades(account, position, holding, fills, now));
  } catch (error) {
    transient(error);
    // Protection goes ahead unchecked, unless the order could then well sell coins that are the user's own.
    if (position.audit === 'needed' && isShared(position, worker.state.dust)) throw error;
    await worker.commit((account) => withPosition(account, { ...position, audit: 'none' }));
  }
}

async function pauseAfterFailure({ context }: OrderWorker, { failures }: Position): Promise<void> {
  if (failures > 0) await context.clock.sleep(RETRY_PAUSE_MS);
}

async function protect(worker: OrderWorker, position: Position): Promise<void> {
  await pauseAfterFailure(worker, position);
  await claimAndSend(worker, (account) => claimStop(account, position, worker.claimant));
}

async function exit(worker: OrderWorker, position: Position): Promise<void> {
  const { market } = worker.context;
  await pauseAfterFailure(worker, position);
  // The quote only measures the exit's cost, so its failure must not hold the exit up.
  const price = await market.quote(position.symbol).then(
    ({ bid, ask }) => (position.side === 'long' ? bid : ask),
    () => position.mark,
  );
  await claimAndSend(worker, (account) => claimExit(account, position, price, worker.claimant));
}

async function finish(worker: OrderWorker, position: Position): Promise<void> {
  const { exchange, market, settings } = worker.context;
  const payments = settings.exchange.market === 'spot' ? [] : await exchange.funding(worker.symbol, position.fundedTo);
  const cooldownMs = settings.protections.cooldownCandles * timeframeMs(market.timeframe);
  await worker.commit((account, now) =>
    finishTrade(account, funded(position, payments, position.closed?.time ?? now), cooldownMs, now),
  );
}

/** Makes moves until the symbol is flat or its stop rests. False means that an order is still unresolved. */
export async function advance(worker: OrderWorker): Promise<boolean> {
  for (;;) {
    const { move, position, symbol } = worker;
    if (move === 'follow') {
      if (!(await followOrder(worker))) return false;
    } else if (move === 'rest' || !position) return true;
    else if (move === 'cancel') await worker.commit((account, now) => markOrder(account, symbol, 'cancelling', now));
    else await { audit, protect, exit, finish }[move](worker, position);
  }
}

/** The same, after checking that a stop thought to rest still does: it may have filled, or been removed. */
export async function catchUp(worker: OrderWorker): Promise<boolean> {
  return (await followOrder(worker)) && advance(worker);
}
