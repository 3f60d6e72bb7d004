import type { With } from '../context.js';
import { reconcile } from '../trading/reconcile.js';
import { admit, parseTrigger, startEvent } from './admit.js';
import { loadRun, savePart, type Task } from './wrapper.js';

/** Drops a repeated trigger, numbers the decision and brings the account up to date. */
export const openTask: Task<With<'market' | 'exchange'>> = async (context, event) => {
  const { trigger, execution } = startEvent.parse(event);
  const { opening, repeat, resumed } = await admit(context, parseTrigger(trigger), execution);
  const { id } = opening;
  // A run that has been reported as failed must not trade when its execution is started again.
  const failed = resumed && 'failure' in (await loadRun(context.store, id, ['failure']));
  if (!repeat && !failed) {
    await savePart(context.store, id, 'opening', opening);
    await reconcile(context, opening.symbol);
  }
  return { id, repeat, failed };
};
