import { travel } from './faulty-ports.js';

export class StoreFault extends Error {}

/** Items on a disk. A write shows at once, and a power cut takes it back unless it has been synced. */
class Disk {
  #collections = new Map();
  /** Oldest first. */
  #unsynced = [];

  constructor(readonly onSynced) {}

  #of({ name }) {
    if (!this.#collections.has(name)) this.#collections.set(name, new Map());
    return this.#collections.get(name);
  }

  async get(collection, key) {
    return this.#of(collection).get(key);
  }

  async gather(collections, key) {
    return collections.map((collection) => this.#of(collection).get(key)?.value);
  }

  async list(collection) {
    return [...this.#of(collection).values()];
  }

  /** With a `version`, only if the item is at it. With no `value`, the item is removed. */
  write(collection, key, value, version) {
    const items = this.#of(collection);
    const before = items.get(key);
    if (version !== undefined && version !== (before?.version ?? 0)) return null;
    const keep = (entry) => (entry ? items.set(key, entry) : items.delete(key));
    keep(value === undefined ? undefined : { key, value, version: (version ?? 0) + 1 });
    const write = { name: collection.name, value, undo: () => keep(before) };
    this.#unsynced.push(write);
    return write;
  }

  /** The log is synced in order. */
  sync(write) {
    for (const { name, value } of this.#unsynced.splice(0, this.#unsynced.indexOf(write) + 1))
      this.onSynced(name, value);
  }

  cutPower() {
    for (const write of this.#unsynced.splice(0).reverse()) write.undo();
  }
}

/** `onSynced` sees every write that lasts. `items` is the same store without the faults. */
export function faultyStore(world, onSynced) {
  const { scheduler, chaos } = world;
  const items = new Disk(onSynced);
  const read = (method) => async (collection, argument) => {
    // Only the trading items are raced for.
    if (collection.name === 'account' || collection.name === 'execution') await travel(world, 20);
    if (chaos.fault('store_error')) throw new StoreFault('the read failed');
    return items[method](collection, argument);
  };
  const write = async (collection, key, value, version) => {
    await travel(world, 20);
    if (chaos.fault('store_error')) throw new StoreFault('the write failed');
    const written = items.write(collection, key, value, version);
    if (!written) return false;
    if (collection.name === 'account' && chaos.fault('power_cut')) await world.cutPower();
    items.sync(written);
    if (chaos.fault('crash')) await scheduler.crash();
    if (chaos.fault('store_reply_lost')) throw new StoreFault('the reply was lost');
    return !(collection.name === 'account' && chaos.fault('write_repeated'));
  };
  const reads = { get: read('get'), gather: read('gather'), list: read('list') };
  return { items, store: { ...reads, put: write, set: write, remove: write, backOff: () => travel(world, 50) } };
}
