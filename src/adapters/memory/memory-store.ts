import { ABSENT, type Collection, type Entry, type Range, type Store } from '../../ports/store.js';

/** The store of a replay or a simulation. It keeps the values themselves, which is safe because they are immutable. */
export class MemoryStore implements Store {
  readonly #items = new Map<string, Map<string, Entry<unknown>>>();

  #of<T>(collection: Collection<T>): Map<string, Entry<T>> {
    let items = this.#items.get(collection.name);
    if (!items) {
      items = new Map();
      this.#items.set(collection.name, items);
    }
    return items as Map<string, Entry<T>>;
  }

  async get<T>(collection: Collection<T>, key: string): Promise<Entry<T> | undefined> {
    return this.#of(collection).get(key);
  }

  async gather(collections: readonly Collection<unknown>[], key: string): Promise<unknown[]> {
    return collections.map((collection) => this.#of(collection).get(key)?.value);
  }

  async put<T>(collection: Collection<T>, key: string, value: T, version: number): Promise<boolean> {
    const items = this.#of(collection);
    if ((items.get(key)?.version ?? ABSENT) !== version) return false;
    items.set(key, { key, value, version: version + 1 });
    return true;
  }

  async set<T>(collection: Collection<T>, key: string, value: T): Promise<void> {
    this.#of(collection).set(key, { key, value, version: 1 });
  }

  /** Takes time in line with the whole collection, so a replay must not list a growing one at every step. */
  async list<T>(collection: Collection<T>, { from, to, limit, newestFirst }: Range = {}): Promise<Entry<T>[]> {
    const entries = [...this.#of(collection).values()]
      .filter(({ key }) => (from === undefined || key >= from) && (to === undefined || key <= to))
      .sort((a, b) => (a.key < b.key ? -1 : 1));
    return (newestFirst ? entries.reverse() : entries).slice(0, limit);
  }

  async remove(collection: Collection<unknown>, key: string): Promise<void> {
    this.#of(collection).delete(key);
  }

  async backOff(): Promise<void> {}
}
