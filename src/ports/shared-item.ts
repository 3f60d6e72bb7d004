import { ABSENT, type Collection, type Store } from './store.js';
import { changeItem, type Versioned } from './update-item.js';

interface Request<T> {
  change(current: T): T;
  resolve(stored: T): void;
  reject(error: unknown): void;
}

const unchanged = <T>(current: T): T => current;

/**
 * An item that many tasks of one process read and change at once. Whatever is asked during a round trip to the store
 * goes out together in the next one, so the tasks never compete with each other.
 */
export class SharedItem<T> {
  #known: Versioned<T> | undefined;
  #waiting: Request<T>[] = [];
  #busy = false;

  constructor(
    private readonly store: Store,
    private readonly collection: Collection<T>,
    private readonly key: string,
    private readonly initial: T,
  ) {}

  /** Saves the first read of an item that is probably new. A wrong guess costs one refused write. */
  expectingNew(): this {
    this.#known = { value: this.initial, version: ABSENT };
    return this;
  }

  read(): Promise<T> {
    return this.update(unchanged);
  }

  /** Returns what is then stored. `change` must be pure. One that throws fails alone. */
  update(change: (current: T) => T): Promise<T> {
    return new Promise((resolve, reject) => {
      this.#waiting.push({ change, resolve, reject });
      if (!this.#busy) void this.#serve();
    });
  }

  async #serve(): Promise<void> {
    this.#busy = true;
    // Tasks that start together share the first round trip as well.
    await Promise.resolve();
    while (this.#waiting.length > 0) {
      const batch = this.#waiting.splice(0);
      try {
        await this.#write(batch);
      } catch (error) {
        this.#known = undefined;
        for (const { reject } of batch) reject(error);
      }
    }
    this.#busy = false;
  }

  async #write(batch: Request<T>[]): Promise<void> {
    const { store, collection, key, initial } = this;
    const failures = new Map<Request<T>, unknown>();
    const applyAll = (current: T): T => {
      failures.clear();
      return batch.reduce((value, request) => {
        try {
          return request.change(value);
        } catch (error) {
          failures.set(request, error);
          return value;
        }
      }, current);
    };
    const guess = this.#known;
    let stored = await changeItem(store, collection, key, initial, applyAll, guess);
    // Only a write proves a guess right, so "nothing to change" counts only after a real read.
    if (stored === guess) stored = await changeItem(store, collection, key, initial, applyAll);
    this.#known = { ...stored };
    for (const request of batch) {
      if (failures.has(request)) request.reject(failures.get(request));
      else request.resolve(stored.value);
    }
  }
}
