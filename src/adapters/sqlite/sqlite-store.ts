import { setTimeout as sleep } from 'node:timers/promises';
import { TribunalError } from '../../domain/errors.js';
import { ABSENT, type Collection, type Entry, type Range, type Store } from '../../ports/store.js';
import { decodeItem, encodeItem, type StoredItem } from '../../ports/stored-item.js';
import type { DatabaseFile } from './database-file.js';
import { saveRow } from './items-table.js';

const SELECT = 'SELECT key, format, version, expires, body FROM items WHERE pk = ?';
const ONE = 'pk = ? AND key = ?';

/** Each working item that is written deletes up to this many expired ones, so they need no timer and cannot pile up. */
const EXPIRED_A_WRITE = 8;
const DELETE_EXPIRED = `DELETE FROM items WHERE rowid IN (SELECT rowid FROM items WHERE expires < ? LIMIT ${EXPIRED_A_WRITE})`;

/** What only a decision writes. It waits while the disk is full, so that the reserve goes to open positions. */
const NOT_FROM_RESERVE = /^(day-count|admission|part-.+|call|decision|feed|vector)$/;

const LONGEST_BACKOFF_MS = 16;

/** One account's items in a data folder. */
export class SqliteStore implements Store {
  constructor(
    private readonly database: DatabaseFile,
    private readonly accountKey: string,
  ) {}

  #partition({ name }: Collection<unknown>): string {
    return `${this.accountKey}#${name}`;
  }

  #find(collection: Collection<unknown>, key: string): StoredItem | undefined {
    return this.database.statement(`${SELECT} AND key = ?`).get(this.#partition(collection), key) as
      | StoredItem
      | undefined;
  }

  async get<T>(collection: Collection<T>, key: string): Promise<Entry<T> | undefined> {
    const item = await this.database.read(() => this.#find(collection, key));
    return item && decodeItem(collection, item);
  }

  async gather(collections: readonly Collection<unknown>[], key: string): Promise<unknown[]> {
    const items = await this.database.read(() => collections.map((collection) => this.#find(collection, key)));
    return collections.map((collection, index) => items[index] && decodeItem(collection, items[index]).value);
  }

  async #write<T>(collection: Collection<T>, entry: Entry<T>, isAllowed: () => boolean): Promise<boolean> {
    const { database } = this;
    if (NOT_FROM_RESERVE.test(collection.name) && !database.fillReserve()) {
      throw new TribunalError(
        'The disk that holds the data folder is full. Free some space. Until then no decision is made, and stops, targets and `close` work from a small reserve.',
      );
    }
    const now = Date.now();
    const row = { pk: this.#partition(collection), ...encodeItem(collection, entry, now) };
    return database.write(() => {
      if (!isAllowed()) return false;
      saveRow(database, row);
      if (row.expires !== null) database.statement(DELETE_EXPIRED).run(now / 1000);
      return true;
    });
  }

  put<T>(collection: Collection<T>, key: string, value: T, version: number): Promise<boolean> {
    return this.#write(collection, { key, value, version: version + 1 }, () => {
      const current = this.database.statement(`SELECT version FROM items WHERE ${ONE}`);
      const found = current.get(this.#partition(collection), key) as { version: number } | undefined;
      return (found?.version ?? ABSENT) === version;
    });
  }

  async set<T>(collection: Collection<T>, key: string, value: T): Promise<void> {
    await this.#write(collection, { key, value, version: 1 }, () => true);
  }

  async list<T>(collection: Collection<T>, { from = '', to, limit, newestFirst }: Range = {}): Promise<Entry<T>[]> {
    const bounds = to === undefined ? [from] : [from, to];
    const range = to === undefined ? 'key >= ?' : 'key BETWEEN ? AND ?';
    const sql = `${SELECT} AND ${range} ORDER BY key ${newestFirst ? 'DESC' : 'ASC'} LIMIT ?`;
    const most = Number.isFinite(limit) ? limit : -1;
    const { database } = this;
    const items = await database.read(() => database.statement(sql).all(this.#partition(collection), ...bounds, most));
    return (items as StoredItem[]).map((item) => decodeItem(collection, item, true));
  }

  async remove(collection: Collection<unknown>, key: string): Promise<void> {
    const { database } = this;
    await database.write(() =>
      database.statement(`DELETE FROM items WHERE ${ONE}`).run(this.#partition(collection), key),
    );
  }

  backOff(attempt: number): Promise<void> {
    return sleep(Math.random() * Math.min(2 ** attempt, LONGEST_BACKOFF_MS));
  }
}
