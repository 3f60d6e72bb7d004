import type { Store } from './store.js';

/** A store that does as another does, but for the methods given. */
export function storeWith(store: Store, overrides: Partial<Store>): Store {
  return {
    get: store.get.bind(store),
    gather: store.gather.bind(store),
    put: store.put.bind(store),
    set: store.set.bind(store),
    list: store.list.bind(store),
    remove: store.remove.bind(store),
    backOff: store.backOff.bind(store),
    ...overrides,
  };
}
