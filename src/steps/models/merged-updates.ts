import { BusyError } from '../../domain/errors.js';
import { ABSENT, type Collection, type Store } from '../../ports/store.js';

type Change<T> = (current: T) => T;

interface Batch<T> {
  changes: Change<T>[];
  /** False once its write has begun. */
  open: boolean;
  written: Promise<void>;
}

const MAX_ATTEMPTS = 200;
const REMEMBERED_ITEMS = 200;

/**
 * `updateItem` for items on a decision's critical path, which many calls of one process change at once. Changes that
 * arrive during a write go out together in the next one, so callers never compete with each other. And each write is
 * first tried on what this process last wrote, which saves the read unless another process came between.
 */
export function mergedUpdates<T>(
  store: Store,
  collection: Collection<T>,
  initial: T,
): (key: string, change: Change<T>) => Promise<void> {
  const newest = new Map<string, Batch<T>>();
  const lastWritten = new Map<string, { value: T; version: number }>();

  async function write(key: string, changes: Change<T>[]): Promise<void> {
    for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      const guessing = attempt === 0;
      const entry = guessing ? lastWritten.get(key) : await store.get(collection, key);
      const { value, version } = entry ?? { value: initial, version: ABSENT };
      const next = changes.reduce((current, change) => change(current), value);
      // Only a write proves a guess right, so "nothing to change" counts only after a real read.
      if (next === value && !guessing) return;
      if (next !== value && (await store.put(collection, key, next, version))) {
        if (lastWritten.size >= REMEMBERED_ITEMS) lastWritten.clear();
        lastWritten.set(key, { value: next, version: version + 1 });
        return;
      }
    }
    throw new BusyError(`Too many writers are changing the ${collection.name} item. Try again.`);
  }

  function queue(key: string, after: Promise<void>): Batch<T> {
    const begin = (): Promise<void> => {
      batch.open = false;
      return write(key, batch.changes).finally(() => {
        if (newest.get(key) === batch) newest.delete(key);
      });
    };
    const batch: Batch<T> = { changes: [], open: true, written: after.then(begin, begin) };
    newest.set(key, batch);
    return batch;
  }

  return (key, change) => {
    const last = newest.get(key);
    const batch = last?.open ? last : queue(key, last?.written ?? Promise.resolve());
    batch.changes.push(change);
    return batch.written;
  };
}
