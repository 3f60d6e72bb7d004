import { BusyError } from '../domain/errors.js';
import { ABSENT, type Collection, type Store } from './store.js';

const MAX_ATTEMPTS = 200;

/**
 * Changes an item by conditional write, reading it again whenever another writer got there first. `change` must be
 * pure, and returns its argument to write nothing. A step may run twice, so a change that must not count twice has to
 * recognise its own result.
 */
export async function updateItem<T>(
  store: Store,
  collection: Collection<T>,
  key: string,
  initial: T,
  change: (current: T) => T,
): Promise<T> {
  for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
    const entry = await store.get(collection, key);
    const current = entry ? entry.value : initial;
    const next = change(current);
    if (next === current || (await store.put(collection, key, next, entry?.version ?? ABSENT))) return next;
  }
  throw new BusyError(`Too many writers are changing the ${collection.name} item. Try again.`);
}
