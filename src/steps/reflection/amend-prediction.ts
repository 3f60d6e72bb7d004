import { decisionKey } from '../../domain/records/decision.js';
import type { Prediction } from '../../domain/records/prediction.js';
import { PREDICTIONS } from '../../ports/collections.js';
import type { Store } from '../../ports/store.js';

/**
 * Writes a result into a prediction and returns what is then stored. `change` returns its argument when the result is
 * already there, so the first writer's numbers stand. A prediction changes at most twice, which ends the loop.
 */
export async function amendPrediction(
  store: Store,
  id: string,
  change: (prediction: Prediction) => Prediction,
): Promise<Prediction | null> {
  const key = decisionKey(id);
  for (;;) {
    const entry = await store.get(PREDICTIONS, key);
    if (!entry) return null;
    const next = change(entry.value);
    if (next === entry.value || (await store.put(PREDICTIONS, key, next, entry.version))) return next;
  }
}

export function withOutcome(
  prediction: Prediction,
  outcome: Prediction['actual_outcome'],
  pnl: Prediction['pnl'] = '0',
  r: number | null = null,
): Prediction {
  return prediction.actual_outcome === 'pending' ? { ...prediction, actual_outcome: outcome, pnl, r } : prediction;
}
