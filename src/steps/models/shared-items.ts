import { SharedItem } from '../../ports/shared-item.js';
import type { Collection, Store } from '../../ports/store.js';

const REMEMBERED_ITEMS = 200;

type Updatable<T> = Pick<SharedItem<T>, 'update'>;

/** Holds the first change for a tick, so that the analysts, who all start at once, wait for one write and not two. */
function startingTogether<T>(item: SharedItem<T>): Updatable<T> {
  const changes: ((current: T) => T)[] = [];
  let written: Promise<T>;
  const send = (): Promise<T> => {
    const batch = changes.splice(0);
    return item.update((current) => batch.reduce((value, change) => change(value), current));
  };
  return {
    update(change) {
      if (changes.push(change) === 1) written = Promise.resolve().then(send);
      return written;
    },
  };
}

/**
 * The items of a collection that many calls of one process change at once, on a decision's critical path. Most are new
 * when first used, so their first read is saved.
 */
export function sharedItems<T>(store: Store, collection: Collection<T>, initial: T): (key: string) => Updatable<T> {
  const items = new Map<string, Updatable<T>>();
  return (key) => {
    const known = items.get(key);
    if (known) return known;
    // One that is forgotten while in use only costs a refused write.
    if (items.size >= REMEMBERED_ITEMS) items.clear();
    const item = startingTogether(new SharedItem(store, collection, key, initial).expectingNew());
    items.set(key, item);
    return item;
  };
}
