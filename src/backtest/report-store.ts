import { MemoryStore } from '../adapters/memory/memory-store.js';
import type { Decision } from '../domain/records/decision.js';
import type { Prediction } from '../domain/records/prediction.js';
import { DECISIONS, PREDICTIONS } from '../ports/collections.js';
import { ABSENT, type Collection } from '../ports/store.js';
import { DAILY_MARKS } from '../steps/reflection/collections.js';
import { MOST_LISTED } from '../web/report-file.js';
import { isScored } from './forgetful-store.js';

/** A debate takes about 10 kB of memory. This many are 13 years of one symbol on the default schedule. */
export const MOST_HOLDS_KEPT = 20_000;

/** Returns a function that takes a key, and gives back the one that is then `size` keys old. */
function ring(size: number): (key: string) => string | undefined {
  const keys: string[] = [];
  let count = 0;
  return (key) => {
    const slot = count++ % size;
    const oldest = keys[slot];
    keys[slot] = key;
    return oldest;
  };
}

/** Keeps what a report shows. On a very long replay, the oldest holds' debates go, and the lines that it would not list. */
export class ReportStore extends MemoryStore {
  readonly #pushHold;
  readonly #pushPrediction;

  /** One more than is listed is kept, by which the report knows that it lists a part. */
  constructor(mostHolds = MOST_HOLDS_KEPT, mostPredictions = MOST_LISTED + 1) {
    super();
    this.#pushHold = ring(mostHolds);
    this.#pushPrediction = ring(mostPredictions);
  }

  override async put<T>(collection: Collection<T>, key: string, value: T, version: number): Promise<boolean> {
    if (collection.name === DECISIONS.name && (value as Decision).action.kind === 'hold') {
      const oldest = this.#pushHold(key);
      if (oldest !== undefined) await this.remove(DECISIONS, oldest);
    }
    if (collection.name === PREDICTIONS.name && version === ABSENT) {
      const oldest = this.#pushPrediction(key);
      const stored = oldest === undefined ? undefined : await this.get<Prediction>(PREDICTIONS, oldest);
      if (stored && isScored(stored.value)) await this.remove(PREDICTIONS, stored.key);
    }
    return super.put(collection, key, value, version);
  }

  /** The report draws the replay's own curves. */
  override set<T>(collection: Collection<T>, key: string, value: T): Promise<void> {
    return collection.name === DAILY_MARKS.name ? Promise.resolve() : super.set(collection, key, value);
  }
}
