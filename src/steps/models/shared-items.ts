import { SharedItem } from '../../ports/shared-item.js';
import type { Collection, Store } from '../../ports/store.js';

const REMEMBERED_ITEMS = 200;

/**
 * The items of a collection that many calls of one process change at once, on a decision's critical path. Most are new
 * when first used, so their first read is saved.
 */
export function sharedItems<T>(store: Store, collection: Collection<T>, initial: T): (key: string) => SharedItem<T> {
  const items = new Map<string, SharedItem<T>>();
  return (key) => {
    const known = items.get(key);
    if (known) return known;
    // One that is forgotten while in use only costs a refused write.
    if (items.size >= REMEMBERED_ITEMS) items.clear();
    const item = new SharedItem(store, collection, key, initial).expectingNew();
    items.set(key, item);
    return item;
  };
}
