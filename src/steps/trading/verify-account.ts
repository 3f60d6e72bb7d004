import { type Position, withPosition } from '../../domain/account/account.js';
import { WrongAccountError } from '../../domain/errors.js';
import {
  accountIdOf,
  beforeEntry,
  isHeldElsewhere,
  mayHaveForgottenEntry,
  showsEntry,
} from '../../domain/orders/own-account.js';
import type { OrderWorker } from './order-worker.js';

function refusal(symbol: string, finding: string): WrongAccountError {
  return new WrongAccountError(
    `${finding}, so Tribunal sends no order for ${symbol}. Put back the key of the account that holds it. If that account is gone, run \`tribunal forget ${symbol}\`.`,
  );
}

/** An order that the venue shows proves the account. Without one, this must pass before anything is booked or sent. */
export async function verifyAccount({ context, account, symbol }: OrderWorker): Promise<void> {
  if (accountIdOf(account, symbol) === null) return;
  if (isHeldElsewhere(account, symbol, await context.exchange.accountId(symbol))) {
    throw refusal(symbol, `The key opens another exchange account than the one on which ${symbol} was entered`);
  }
}

/** Venues forget a stop some time after the user cancels it. They do not forget the entry so soon. */
export async function verifyEntry({ context, symbol }: OrderWorker, position: Position): Promise<void> {
  const { exchange, clock } = context;
  if (position.accountId !== null && mayHaveForgottenEntry(position, clock.now())) return;
  if (!showsEntry(position, await exchange.fills(symbol, beforeEntry(position), true))) {
    throw refusal(symbol, `The exchange account shows neither a stop on ${symbol} nor its entry`);
  }
}

/** A position that was stored without its account gets it once its stop has been seen there. */
export async function learnAccount(worker: OrderWorker, position: Position): Promise<void> {
  if (position.accountId !== null || worker.state.order?.state !== 'resting') return;
  const accountId = await worker.context.exchange.accountId(worker.symbol);
  if (accountId !== null) await worker.commit((account) => withPosition(account, { ...position, accountId }));
}
