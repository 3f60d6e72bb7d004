import { writeOff } from '../../domain/account/write-off.js';
import { ExchangeAccessError, InputError, UnlistedError } from '../../domain/errors.js';
import { catchUp } from './advance.js';
import type { OrderWorker } from './order-worker.js';

/** An exchange that is merely away is no reason to give a position up. */
async function cannotReport({ context, symbol }: OrderWorker, error: unknown): Promise<boolean> {
  if (error instanceof UnlistedError || error instanceof ExchangeAccessError) return true;
  return context.market.instrument(symbol, true).then(
    () => false,
    (failure: unknown) => failure instanceof UnlistedError,
  );
}

/** Asks the exchange once more, and writes off whatever it can then neither protect nor account for. */
export async function forgetSymbol(worker: OrderWorker): Promise<void> {
  const { symbol, context } = worker;
  let settled = false;
  try {
    settled = await catchUp(worker);
  } catch (error) {
    if (!(await cannotReport(worker, error))) throw error;
  }
  if (settled && worker.state.order) {
    throw new InputError(`The exchange still holds ${symbol} and its stop. Run \`tribunal close ${symbol}\` instead.`);
  }
  await worker.commit((account, now) => writeOff(account, symbol, context.settings, now));
}
