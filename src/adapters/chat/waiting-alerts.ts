import { randomUUID } from 'node:crypto';
import { type KeyedAlert, merged, stillWaits, type WaitingAlert } from '../../domain/chat/waiting-alert.js';
import { isoTime } from '../../domain/time.js';
import { ALERTS } from '../../ports/alert-collections.js';
import type { Clock } from '../../ports/clock.js';
import type { Collection, Store } from '../../ports/store.js';
import { updateItem } from '../../ports/update-item.js';
import { within } from './within.js';

const STORE_PATIENCE_MS = 2000;

/** What a call to the store gives, or undefined if it fails or is slow: an alert goes out without the store. */
export function ifStoreAnswers<T>(call: Promise<T>): Promise<T | undefined> {
  return within(STORE_PATIENCE_MS, call).catch(() => undefined);
}

export interface UnsavedAlert extends KeyedAlert {
  /** It has never been stored. Any other alert that the store lacks has been delivered. */
  isNew: boolean;
}

/** The stored alerts. What the store has not taken yet is held in memory, and counts all the same. */
export class WaitingAlerts {
  readonly #unsaved = new Map<string, UnsavedAlert>();
  #saving: Promise<unknown> = Promise.resolve();
  #lastTime = 0;

  constructor(
    private readonly store: Store,
    private readonly clock: Clock,
  ) {}

  /** Returns its key. Keys rise even within one millisecond, and when the clock is set back. */
  add(alert: WaitingAlert): string {
    this.#lastTime = Math.max(alert.raisedAt, this.#lastTime + 1);
    const key = `${isoTime(this.#lastTime)}#${randomUUID().slice(0, 8)}`;
    this.note({ key, alert, isNew: true });
    return key;
  }

  /** Takes in a view of an alert, for the next `save`. */
  note({ key, alert, isNew = false }: KeyedAlert & Partial<UnsavedAlert>): void {
    const known = this.#unsaved.get(key);
    this.#unsaved.set(key, known ? { ...known, alert: merged(known.alert, alert) } : { key, alert, isNew });
  }

  isUnsaved(key: string): boolean {
    return this.#unsaved.has(key);
  }

  /** Throws unless the store has taken everything that was noted before the call. */
  save(): Promise<void> {
    const saved = this.#saving.then(async () => {
      for (const entry of this.#unsaved.values()) await this.#write(entry);
    });
    this.#saving = saved.catch(() => undefined);
    return saved;
  }

  async #write(entry: UnsavedAlert): Promise<void> {
    const { store, clock } = this;
    const { key, alert, isNew } = entry;
    const collection = ALERTS as Collection<WaitingAlert | null>;
    const result = await updateItem(store, collection, key, null, (stored) =>
      stored ? merged(stored, alert) : isNew ? alert : null,
    );
    if (result && !stillWaits(result, clock.now())) await store.remove(ALERTS, key);
    const latest = this.#unsaved.get(key);
    if (latest === entry) this.#unsaved.delete(key);
    else if (latest) this.#unsaved.set(key, { ...latest, isNew: false });
  }

  /** Oldest first. It never throws. */
  async list(): Promise<KeyedAlert[]> {
    let unsaved: UnsavedAlert[] = [];
    const saveAndRead = async (): Promise<KeyedAlert[]> => {
      await this.save().catch(() => undefined);
      // A save that ends during the read may be missing from its result.
      unsaved = [...this.#unsaved.values()];
      return (await this.store.list(ALERTS)).map(({ key, value }) => ({ key, alert: value }));
    };
    const stored = (await ifStoreAnswers(saveAndRead())) ?? [];
    const all = new Map<string, WaitingAlert>();
    for (const { key, alert } of [...stored, ...unsaved, ...this.#unsaved.values()]) {
      all.set(key, merged(all.get(key) ?? alert, alert));
    }
    const now = this.clock.now();
    // The next save removes these.
    for (const entry of stored) if (!stillWaits(entry.alert, now)) this.note(entry);
    return [...all]
      .flatMap(([key, alert]) => (stillWaits(alert, now) ? { key, alert } : []))
      .sort((a, b) => (a.key < b.key ? -1 : 1));
  }
}
