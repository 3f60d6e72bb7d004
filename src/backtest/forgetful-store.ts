import { MemoryStore } from '../adapters/memory/memory-store.js';
import type { Prediction } from '../domain/records/prediction.js';
import { CALLS, DECISIONS, PREDICTIONS, TCA } from '../ports/collections.js';
import type { Collection } from '../ports/store.js';
import { DAILY_MARKS } from '../steps/reflection/collections.js';

/** Records that people read and no step does. */
const UNREAD = new Set([DECISIONS.name, CALLS.name, TCA.name, DAILY_MARKS.name]);

export function isScored({ actual_outcome: outcome, move_pct: move }: Prediction): boolean {
  return outcome === 'void' || (outcome !== 'pending' && move !== null);
}

/** Keeps only what a later step will ask for, so that memory does not grow with the number of decisions. */
export class ForgetfulStore extends MemoryStore {
  override put<T>(collection: Collection<T>, key: string, value: T, version: number): Promise<boolean> {
    if (UNREAD.has(collection.name)) return Promise.resolve(true);
    if (collection.name !== PREDICTIONS.name || !isScored(value as Prediction)) {
      return super.put(collection, key, value, version);
    }
    return this.remove(collection, key).then(() => true);
  }

  override set<T>(collection: Collection<T>, key: string, value: T): Promise<void> {
    return UNREAD.has(collection.name) ? Promise.resolve() : super.set(collection, key, value);
  }
}
