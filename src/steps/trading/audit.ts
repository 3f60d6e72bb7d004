import { type Position, withPosition } from '../../domain/account/account.js';
import { ExchangeAccessError, ExchangeError } from '../../domain/errors.js';
import { adoptStop } from '../../domain/orders/hand-stops.js';
import { bookHandTrades, type Holding, hasChanged, isShared } from '../../domain/orders/hand-trades.js';
import type { OpenOrder } from '../../domain/orders/order.js';
import { pickHandStop } from './look-around.js';
import type { OrderWorker, Trading } from './order-worker.js';

/** The fills are read only if the holding has changed. */
export async function readHolding({ exchange }: Trading, position: Position, urgent: boolean): Promise<Holding> {
  const { symbol, handFillsTo } = position;
  const amount = await exchange.holding(symbol, urgent);
  return { amount, fills: hasChanged(position, amount) ? await exchange.fills(symbol, handFillsTo, urgent) : [] };
}

/** Books what the user has done to the position, and takes on a stop that they have set for it. */
export async function audit(worker: OrderWorker, position: Position): Promise<void> {
  const { context, symbol } = worker;
  const full = position.audit === 'full';
  let seen: [Holding, OpenOrder[]];
  try {
    seen = await Promise.all([
      readHolding(context, position, true),
      full ? context.exchange.openOrders(symbol, true) : [],
    ]);
  } catch (error) {
    if (!(error instanceof ExchangeError) || error instanceof ExchangeAccessError) throw error;
    // Protection goes ahead unchecked, unless the order could then well sell coins that are the user's own.
    if (full && isShared(position, worker.state.dust)) throw error;
    return worker.commit((account) => withPosition(account, { ...position, audit: 'none' }));
  }
  const [holding, orders] = seen;
  await worker.commit((account, now) => bookHandTrades(account, position, holding, now));
  const rest = worker.move === 'finish' ? undefined : worker.position;
  const handStop = rest && (await pickHandStop(worker, rest, orders));
  if (rest && handStop) await worker.commit((account, now) => adoptStop(account, rest, handStop, now));
}
