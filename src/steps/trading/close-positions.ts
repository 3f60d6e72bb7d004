import * as z from 'zod';
import { withPosition } from '../../domain/account/account.js';
import { activeSymbols } from '../../domain/account/health.js';
import { withExit } from '../../domain/account/position.js';
import { messageOf } from '../../domain/errors.js';
import { decisionKey } from '../../domain/records/decision.js';
import type { Trade } from '../../domain/records/trade.js';
import { symbolSchema } from '../../domain/settings/settings.js';
import { TRADES } from '../../ports/collections.js';
import { readAccount } from './account-item.js';
import { advance } from './advance.js';
import { followOrder } from './follow-order.js';
import { type Trading, workOn } from './order-worker.js';
import { pause } from './pause.js';

export const closeRequestSchema = z.union([
  z.strictObject({ all: z.literal(true) }),
  z.strictObject({ symbol: symbolSchema }),
]);
export type CloseRequest = z.infer<typeof closeRequestSchema>;

export interface CloseReport {
  paused: boolean;
  /** With neither a trade nor an error, there was nothing to close. */
  results: { symbol: string; trade: Trade | null; error: string | null }[];
}

async function closeSymbol(context: Trading, symbol: string): Promise<CloseReport['results'][number]> {
  let id: string | undefined;
  try {
    const worker = await workOn(context, symbol, async (worker) => {
      // The wish is stored first, so that the monitor carries it out should this worker fail.
      const wish = async (): Promise<void> => {
        const { position } = worker;
        if (!position) return;
        id = position.id;
        await worker.commit((account) => withPosition(account, withExit(position, 'close')));
      };
      const entering = !worker.position;
      await wish();
      if (!(await followOrder(worker))) return;
      if (entering) await wish();
      await advance(worker);
    });
    if (worker.position) {
      return { symbol, trade: null, error: 'The exit has not filled. Tribunal tries again at every reconciliation.' };
    }
    if (worker.state.order) {
      return { symbol, trade: null, error: 'An entry order is unresolved. Close again once it is resolved.' };
    }
    const trade = id === undefined ? undefined : await context.store.get(TRADES, decisionKey(id));
    return { symbol, trade: trade?.value ?? null, error: null };
  } catch (error) {
    return { symbol, trade: null, error: messageOf(error) };
  }
}

/** Closes at the market, past every lock. `all` pauses first, so that no entry can slip in behind it. */
export async function closePositions(context: Trading, request: CloseRequest): Promise<CloseReport> {
  const account = await ('all' in request ? pause(context) : readAccount(context.store));
  const symbols = 'all' in request ? activeSymbols(account) : [request.symbol];
  const results = await Promise.all(symbols.map((symbol) => closeSymbol(context, symbol)));
  return { paused: account.paused !== false, results };
}
