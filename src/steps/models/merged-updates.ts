import type { Collection, Store } from '../../ports/store.js';
import { updateItem } from '../../ports/update-item.js';

export type Update<T> = (key: string, change: (current: T) => T) => Promise<void>;

interface Batch<T> {
  changes: ((current: T) => T)[];
  /** False once its write has begun. */
  open: boolean;
  written: Promise<unknown>;
}

/**
 * `updateItem` for items that many calls of one process change at once. Changes that arrive during a write go out
 * together in the next one, so callers compete with other processes alone and never with each other.
 */
export function mergedUpdates<T>(store: Store, collection: Collection<T>, initial: T): Update<T> {
  const newest = new Map<string, Batch<T>>();

  function queue(key: string, after: Promise<unknown>): Batch<T> {
    const write = async (): Promise<void> => {
      batch.open = false;
      try {
        await updateItem(store, collection, key, initial, (current) =>
          batch.changes.reduce((value, change) => change(value), current),
        );
      } finally {
        if (newest.get(key) === batch) newest.delete(key);
      }
    };
    const batch: Batch<T> = { changes: [], open: true, written: after.then(write, write) };
    newest.set(key, batch);
    return batch;
  }

  return async (key, change) => {
    const last = newest.get(key);
    const batch = last?.open ? last : queue(key, last?.written ?? Promise.resolve());
    batch.changes.push(change);
    await batch.written;
  };
}
