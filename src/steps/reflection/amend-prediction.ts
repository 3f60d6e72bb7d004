import { decisionKey } from '../../domain/records/decision.js';
import type { Prediction } from '../../domain/records/prediction.js';
import { PREDICTIONS } from '../../ports/collections.js';
import type { Store } from '../../ports/store.js';
import { updateItem } from '../../ports/update-item.js';

/**
 * Writes a result into a prediction and returns what is then stored. `change` returns its argument when the result is
 * already there, so the first writer's numbers stand.
 */
export function amendPrediction(
  store: Store,
  id: string,
  change: (prediction: Prediction) => Prediction,
): Promise<Prediction | null> {
  return updateItem<Prediction | null>(store, PREDICTIONS, decisionKey(id), null, (stored) => stored && change(stored));
}

export function withOutcome(
  prediction: Prediction,
  outcome: Prediction['actual_outcome'],
  pnl: Prediction['pnl'] = '0',
  r: number | null = null,
): Prediction {
  return prediction.actual_outcome === 'pending' ? { ...prediction, actual_outcome: outcome, pnl, r } : prediction;
}
