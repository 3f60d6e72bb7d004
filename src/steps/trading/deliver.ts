import type { Book, Letter } from '../../domain/orders/book.js';
import { decisionKey } from '../../domain/records/decision.js';
import { type Action, actionSchema } from '../../domain/risk/action.js';
import { isoTime } from '../../domain/time.js';
import { TCA, TRADES } from '../../ports/collections.js';
import { ABSENT, type Collection, type Store } from '../../ports/store.js';
import type { Core } from '../context.js';

/** What became of each plan, by its id. It outlasts the 14 days in which an execution can be redriven. */
export const EXECUTIONS: Collection<Action> = { name: 'execution', format: 1, schema: actionSchema, keepDays: 30 };

/** The outbox is read first: an outcome leaves it only once it is stored, so one of the two has it. */
export async function outcomeOf(store: Store, { outbox }: Book, planId: string): Promise<Action | undefined> {
  for (const letter of outbox) {
    if (letter.kind === 'outcome' && letter.planId === planId) return letter.action;
  }
  return (await store.get(EXECUTIONS, planId))?.value;
}

/** Copies a letter out of the account item. After a crash a record is not written again, but an alert may repeat. */
export async function deliver({ store, notifier }: Core, symbol: string, letter: Letter): Promise<void> {
  switch (letter.kind) {
    case 'fill': {
      const { tca } = letter;
      const isNew = await store.put(TCA, `${isoTime(tca.time)}#${tca.orderId}`, tca, ABSENT);
      if (isNew && tca.fillPrice !== null) notifier.notify(letter);
      return;
    }
    case 'closed':
      if (await store.put(TRADES, decisionKey(letter.trade.id), letter.trade, ABSENT)) notifier.notify(letter);
      return;
    case 'outcome':
      await store.put(EXECUTIONS, letter.planId, letter.action, ABSENT);
      return;
    case 'alert':
      notifier.notify({ ...letter, symbol: letter.code === 'protection_lock' ? null : symbol });
  }
}
