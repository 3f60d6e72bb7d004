import { BusyError } from '../domain/errors.js';
import { ABSENT, type Collection, type Entry, type Store } from './store.js';

const MOST_ATTEMPTS = 100;

export type Versioned<T> = Omit<Entry<T>, 'key'>;

/** Returns its argument to write nothing. It is called again whenever another writer got there first. */
export type Change<T> = (current: T) => T | Promise<T>;

/**
 * The conditional-write loop. A step may run twice, so a change that must not count twice has to recognise its own
 * result. `known` stands in for the first read.
 */
export async function changeItem<T>(
  store: Store,
  collection: Collection<T>,
  key: string,
  initial: T,
  change: Change<T>,
  known?: Versioned<T>,
): Promise<Versioned<T>> {
  for (let attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
    const guess = attempt === 0 ? known : undefined;
    const current = guess ?? (await store.get(collection, key)) ?? { value: initial, version: ABSENT };
    const value = await change(current.value);
    if (value === current.value) return current;
    if (await store.put(collection, key, value, current.version)) return { value, version: current.version + 1 };
    if (!guess) await store.backOff(attempt);
  }
  throw new BusyError(`Too many writers are changing the ${collection.name} item. Try again.`);
}

/** Reads an item, changes it by conditional write, and returns what is then stored. */
export async function updateItem<T>(
  store: Store,
  collection: Collection<T>,
  key: string,
  initial: T,
  change: Change<T>,
): Promise<T> {
  return (await changeItem(store, collection, key, initial, change)).value;
}
