import * as z from 'zod';
import { type Account, symbolState, withPosition, withSymbolState } from '../../domain/account/account.js';
import { activeSymbols } from '../../domain/account/health.js';
import { withExit } from '../../domain/account/position.js';
import { BusyError, messageOf, UnlistedError } from '../../domain/errors.js';
import { delistedMessage } from '../../domain/orders/failed-query.js';
import { decisionKey } from '../../domain/records/decision.js';
import type { Trade } from '../../domain/records/trade.js';
import { symbolSchema } from '../../domain/settings/settings.js';
import { TRADES } from '../../ports/collections.js';
import type { SharedItem } from '../../ports/shared-item.js';
import { accountItem, readAccount } from './account-item.js';
import { advance, checkOrders } from './advance.js';
import { forgetSymbol } from './forget-symbol.js';
import type { OrderWorker, Trading } from './order-worker.js';
import { pause } from './pause.js';
import { workOn } from './work-on.js';

export const closeRequestSchema = z.union([
  z.strictObject({ all: z.literal(true) }),
  /** `forget` ends the position in the records alone. */
  z.strictObject({ symbol: symbolSchema, forget: z.literal(true).optional() }),
]);
export type CloseRequest = z.infer<typeof closeRequestSchema>;

export interface CloseReport {
  paused: boolean;
  /** With neither a trade nor an error, there was nothing to close. */
  results: { symbol: string; trade: Trade | null; error: string | null }[];
}

const EXIT_PENDING = 'The exit has not filled. Tribunal tries again at every reconciliation.';

async function requestExit(worker: OrderWorker): Promise<void> {
  const { position } = worker;
  if (position) await worker.commit((account) => withPosition(account, withExit(position, 'close')));
}

/** While another worker holds the symbol. The new revision makes that worker start again, and it then exits. */
function withExitRequested(account: Account, symbol: string): Account {
  const position = account.positions[symbol];
  if (!position) return account;
  const revision = symbolState(account, symbol).revision + 1;
  return withSymbolState(withPosition(account, withExit(position, 'close')), symbol, { revision });
}

/** Stores the request first, so that the monitor carries it out should this worker fail. */
async function close(worker: OrderWorker, opened: (id: string | undefined) => void): Promise<void> {
  const entering = !worker.position;
  await requestExit(worker);
  if (!(await checkOrders(worker))) return;
  opened(worker.position?.id);
  if (entering) await requestExit(worker);
  await advance(worker);
}

async function endSymbol(
  context: Trading,
  symbol: string,
  end: typeof close,
  item: SharedItem<Account>,
): Promise<CloseReport['results'][number]> {
  let id: string | undefined;
  const opened = (positionId: string | undefined): void => {
    id = positionId ?? id;
  };
  const work = (worker: OrderWorker): Promise<void> => {
    opened(worker.position?.id);
    return end(worker, opened);
  };
  try {
    const { position, state } = await workOn(context, symbol, work, item);
    if (position) {
      return { symbol, trade: null, error: EXIT_PENDING };
    }
    if (state.order) {
      return { symbol, trade: null, error: 'An entry order is unresolved. Close again once it is resolved.' };
    }
    const trade = id === undefined ? undefined : await context.store.get(TRADES, decisionKey(id));
    return { symbol, trade: trade?.value ?? null, error: null };
  } catch (error) {
    if (error instanceof BusyError && end === close) {
      const left = await item.update((account) => withExitRequested(account, symbol)).catch(() => undefined);
      if (left?.positions[symbol]) return { symbol, trade: null, error: EXIT_PENDING };
    }
    return { symbol, trade: null, error: error instanceof UnlistedError ? delistedMessage(symbol) : messageOf(error) };
  }
}

/** Closes at the market, past every lock. `all` pauses first, so that no entry can slip in behind it. */
export async function closePositions(context: Trading, request: CloseRequest): Promise<CloseReport> {
  const account = await ('all' in request ? pause(context) : readAccount(context.store));
  const symbols = 'all' in request ? activeSymbols(account) : [request.symbol];
  const end = 'symbol' in request && request.forget ? forgetSymbol : close;
  const item = accountItem(context.store);
  const results = await Promise.all(symbols.map((symbol) => endSymbol(context, symbol, end, item)));
  return { paused: account.paused !== false, results };
}
