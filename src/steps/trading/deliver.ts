import { messageOf } from '../../domain/errors.js';
import type { OutboxEntry, SymbolState } from '../../domain/orders/symbol-state.js';
import { decisionKey } from '../../domain/records/decision.js';
import type { Tca } from '../../domain/records/tca.js';
import { type Action, actionSchema } from '../../domain/risk/action.js';
import { isoTime } from '../../domain/time.js';
import { TCA, TRADES } from '../../ports/collections.js';
import { ABSENT, type Collection, type Store } from '../../ports/store.js';
import type { Core } from '../context.js';

/** What became of each plan, by its id. It outlasts the 14 days in which an execution can be redriven. */
export const EXECUTIONS: Collection<Action> = { name: 'execution', format: 1, schema: actionSchema, keepDays: 30 };

/** The outbox is read first: an outcome leaves it only once it is stored, so one of the two has it. */
export async function outcomeOf(store: Store, { outbox }: SymbolState, planId: string): Promise<Action | undefined> {
  for (const entry of outbox) {
    if (entry.kind === 'outcome' && entry.planId === planId) return entry.action;
  }
  return (await store.get(EXECUTIONS, planId))?.value;
}

/** Whether it is new. The log file is written after the store, and its failure must not hold up the symbol's orders. */
async function storeFill({ store, notifier }: Core, tca: Tca): Promise<boolean> {
  const key = `${isoTime(tca.time)}#${tca.orderId}`;
  try {
    return await store.put(TCA, key, tca, ABSENT);
  } catch (error) {
    if (!(await store.get(TCA, key))) throw error;
    const message = `The costs of order ${tca.orderId} are stored, but may be missing from the log file: ${messageOf(error)}`;
    notifier.notify({ kind: 'alert', code: 'record_failed', symbol: tca.symbol, message });
    return true;
  }
}

/** Copies an entry out of the account item. After a crash a record is not written again, but an alert may repeat. */
export async function deliver(core: Core, symbol: string, entry: OutboxEntry): Promise<void> {
  const { store, notifier } = core;
  switch (entry.kind) {
    case 'fill': {
      const { tca } = entry;
      if ((await storeFill(core, tca)) && tca.fillPrice !== null) notifier.notify(entry);
      return;
    }
    case 'closed':
      if (await store.put(TRADES, decisionKey(entry.trade.id), entry.trade, ABSENT)) notifier.notify(entry);
      return;
    case 'outcome':
      await store.put(EXECUTIONS, entry.planId, entry.action, ABSENT);
      return;
    case 'alert':
      notifier.notify({ ...entry, symbol: entry.code === 'protection_lock' ? null : symbol });
      await notifier.stored?.();
  }
}
