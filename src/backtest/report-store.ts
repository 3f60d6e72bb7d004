import { MemoryStore } from '../adapters/memory/memory-store.js';
import type { Decision } from '../domain/records/decision.js';
import { DECISIONS } from '../ports/collections.js';
import type { Collection } from '../ports/store.js';

/** A debate takes about 10 kB of memory. This many are 13 years of one symbol on the default schedule. */
export const MOST_HOLDS_KEPT = 20_000;

/** Keeps every record for a report, except that on a very long replay the oldest debates that ended in a hold go. */
export class ReportStore extends MemoryStore {
  /** A ring of keys. */
  readonly #holds: string[] = [];
  #count = 0;

  constructor(private readonly mostHolds = MOST_HOLDS_KEPT) {
    super();
  }

  override async put<T>(collection: Collection<T>, key: string, value: T, version: number): Promise<boolean> {
    if (collection.name === DECISIONS.name && (value as Decision).action.kind === 'hold') {
      const slot = this.#count++ % this.mostHolds;
      const oldest = this.#holds[slot];
      this.#holds[slot] = key;
      if (oldest !== undefined) await this.remove(DECISIONS, oldest);
    }
    return super.put(collection, key, value, version);
  }
}
