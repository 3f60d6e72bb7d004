import { activeSymbols, healthOf } from '../../domain/account/health.js';
import { messageOf } from '../../domain/errors.js';
import type { Context } from '../../steps/context.js';
import { TASKS } from '../../steps/cycle/tasks.js';
import type { Task } from '../../steps/cycle/wrapper.js';
import { readAccount } from '../../steps/trading/account-item.js';
import { reconcile } from '../../steps/trading/reconcile.js';
import { plain, printProgress } from '../output.js';
import { finishDespiteStop, uninterrupted } from '../uninterrupted.js';

/** Their stops and losses count towards the limits that this decision must keep. */
async function reconcileOthers(context: Context, debated: string): Promise<void> {
  const others = activeSymbols(await readAccount(context.store)).filter((symbol) => symbol !== debated);
  await Promise.all(
    others.map((symbol) =>
      reconcile(context, symbol).catch((error) =>
        printProgress(`  ! ${symbol} could not be checked: ${plain(messageOf(error))}`),
      ),
    ),
  );
}

/** Alerts promise that Tribunal keeps trying, which a command that is about to end does not. */
async function warnOfUnfinished({ store, clock }: Context): Promise<void> {
  const { unresolved, unprotected } = healthOf(await readAccount(store), clock.now());
  const symbols = [...new Set([...unresolved, ...unprotected])].join(', ');
  if (!symbols) return;
  printProgress(
    `  ! ${symbols}: an order is unresolved or a stop is missing. Start \`tribunal run\` if it is not running, and check the exchange.`,
  );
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
    async ExecuteFunction(context, event) {
      if (!ordering) finishDespiteStop();
      ordering = true;
      const flags = await TASKS.ExecuteFunction(context, event);
      await warnOfUnfinished(context);
      return flags;
    },
  };
}
