import { activeSymbols, healthOf } from '../../domain/account/health.js';
import { delistedMessage } from '../../domain/orders/failed-query.js';
import type { Context } from '../../steps/context.js';
import { TASKS } from '../../steps/cycle/tasks.js';
import type { Task } from '../../steps/cycle/wrapper.js';
import { readAccount } from '../../steps/trading/account-item.js';
import { reconcileAll } from '../../steps/trading/reconcile.js';
import { plain, printProgress } from '../output.js';
import { finishDespiteStop, uninterrupted } from '../uninterrupted.js';

/** Their stops and losses count towards the limits that this decision must keep. */
async function reconcileOthers(context: Context, debated: string): Promise<void> {
  const others = activeSymbols(await readAccount(context.store)).filter((symbol) => symbol !== debated);
  for (const [symbol, problem] of await reconcileAll(context, others)) {
    printProgress(`  ! ${symbol} could not be checked: ${plain(problem)}`);
  }
}

/** One line a symbol. Alerts promise that Tribunal keeps trying, which a command that is about to end does not. */
export async function unfinishedOrders({ store, clock }: Context): Promise<string[]> {
  const account = await readAccount(store);
  const now = clock.now();
  const { unresolved, unprotected } = healthOf(account, now);
  // An order that is too young to count as unresolved is left all the same, if no other process is following it.
  const left = Object.entries(account.symbols).flatMap(([symbol, { order, lease }]) =>
    order && order.state !== 'resting' && now >= (lease?.until ?? 0) ? symbol : [],
  );
  return [...new Set([...unprotected, ...unresolved, ...left])].map((symbol) => {
    if (account.symbols[symbol]?.unreachable === 'delisted') return delistedMessage(symbol);
    const what = unprotected.includes(symbol) ? 'has no stop known to rest' : 'has an unresolved order';
    return `${symbol} ${what}. Start \`tribunal run\` if it is not running, and check the exchange.`;
  });
}

/** The tasks of one run by hand. No monitor need be running, to watch the other symbols or to finish an order. */
export function byHandTasks(symbol: string): Record<string, Task<Context>> {
  let ordering = false;
  return {
    ...TASKS,
    OpenFunction: (context, event) =>
      uninterrupted(async () => {
        await reconcileOthers(context, symbol);
        return TASKS.OpenFunction(context, event);
      }),
    ExecuteFunction(context, event) {
      if (!ordering) finishDespiteStop();
      ordering = true;
      return TASKS.ExecuteFunction(context, event);
    },
  };
}
