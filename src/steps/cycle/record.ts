import * as z from 'zod';
import { symbolState } from '../../domain/account/account.js';
import { type Decision, decisionKey } from '../../domain/records/decision.js';
import type { Plan } from '../../domain/risk/action.js';
import { HOUR_MS } from '../../domain/time.js';
import { triggerSchema } from '../../domain/triggers/trigger.js';
import { DECISIONS } from '../../ports/collections.js';
import { ABSENT } from '../../ports/store.js';
import type { Core } from '../context.js';
import { readUsage } from '../models/usage.js';
import { recordPrediction } from '../reflection/record-prediction.js';
import { readAccount } from '../trading/account-item.js';
import { outcomeOf } from '../trading/deliver.js';
import { admit, startEvent } from './admit.js';
import { assembleDecision, failureText, incompleteText } from './assemble-decision.js';
import { MAX_ERROR_CHARACTERS, need, type Opening, PART_NAMES, PARTS, type Run } from './parts.js';
import { REVIEWS } from './reviews.js';
import { loadRun, type Task } from './wrapper.js';

/** A run can fail after its order has gone out, and then only the account knows what was traded. */
async function withOutcome({ store }: Core, run: Run, { id, symbol }: Plan): Promise<Run> {
  const action = await outcomeOf(store, symbolState(await readAccount(store), symbol), id);
  return action ? { ...run, action } : run;
}

async function askForReview({ store }: Core, { id, symbol, trigger, asOf, verdict }: Decision): Promise<void> {
  if (verdict)
    await store.set(REVIEWS, symbol, { decisionId: id, trigger, dueAt: asOf + verdict.next_review_hours * HOUR_MS });
}

/** Writes the decision and its prediction. The first record stands, and a repeat only finishes what is missing. */
export async function recordRun(core: Core, run: Run): Promise<Decision> {
  const { store, notifier } = core;
  const { id, symbol } = need(run, 'opening');
  const key = decisionKey(id);
  const { plan, action } = run;
  // An account that cannot be read may be why the run failed, and must not keep that from being recorded.
  const known =
    plan && plan.action.kind !== 'hold' && !action ? await withOutcome(core, run, plan).catch(() => run) : run;
  let decision = assembleDecision(core, known, await readUsage(store, id));
  const isNew = await store.put(DECISIONS, key, decision, ABSENT);
  if (isNew) {
    notifier.notify(
      decision.error === null
        ? { kind: 'verdict', decision }
        : { kind: 'alert', code: 'run_failed', symbol, message: failureText(decision) },
    );
  } else {
    decision = (await store.get(DECISIONS, key))?.value ?? decision;
  }
  // Before the prediction, so that a fault in scoring cannot cost a position its review.
  if (isNew || decisionKey((await store.get(REVIEWS, symbol))?.value.decisionId ?? id) <= key)
    await askForReview(core, decision);
  await recordPrediction(core, decision);
  return decision;
}

const recordEvent = startEvent.extend({
  error: z.object({ Error: z.string().nullish(), Cause: z.string().nullish() }).optional(),
});

/** Lambda reports a thrown error as JSON with a stack trace. Everything else reports plain text. */
function explain({ Error: name, Cause: cause }: NonNullable<z.infer<typeof recordEvent>['error']>): string {
  try {
    return z.object({ errorMessage: z.string() }).parse(JSON.parse(cause ?? '')).errorMessage;
  } catch {
    return cause || name || 'unknown error';
  }
}

/** A decision that is stored already cannot take the failure in, so that gets an alert of its own. */
async function saveFailure({ store, notifier }: Core, { id, symbol }: Opening, failure: string): Promise<void> {
  if (!(await store.put(PARTS.failure, id, failure, ABSENT))) return;
  if ((await store.get(DECISIONS, decisionKey(id)))?.value.error !== null) return;
  notifier.notify({ kind: 'alert', code: 'record_failed', symbol, message: incompleteText(id, failure) });
}

/** It starts from the execution's own input, so that a run is recorded even when Open failed or the input was bad. */
export const recordTask: Task<Core> = async (core, event) => {
  const { trigger, execution, error } = recordEvent.parse(event);
  const { opening, repeat } = await admit(core, triggerSchema.catch(triggerSchema.parse({})).parse(trigger), execution);
  const { id } = opening;
  if (repeat) return { id, repeat, status: 'dropped' };
  if (error) await saveFailure(core, opening, explain(error).slice(0, MAX_ERROR_CHARACTERS));
  const run = { ...(await loadRun(core.store, id, PART_NAMES)), opening };
  const { status } = await recordRun(core, run);
  return { id, repeat, status };
};
