import { TribunalError } from '../../domain/errors.js';
import type { StoredItem } from '../../ports/stored-item.js';
import type { DatabaseFile } from './database-file.js';

/** `pk` is the account and the collection, as in DynamoDB. */
export interface Row extends StoredItem {
  pk: string;
}

/** Kept in SQLite's `user_version`, which is 0 until the table has been made and filled. */
const LAYOUT = 1;

const CREATE = `
  CREATE TABLE items (
    pk TEXT NOT NULL,
    key TEXT NOT NULL,
    format INTEGER NOT NULL,
    version INTEGER NOT NULL,
    expires INTEGER,
    body TEXT NOT NULL,
    PRIMARY KEY (pk, key)
  ) STRICT;
  CREATE INDEX expiring ON items (expires) WHERE expires IS NOT NULL;
  PRAGMA user_version = ${LAYOUT};`;

export function saveRow(database: DatabaseFile, { pk, key, format, version, expires, body }: Row): void {
  database.statement('REPLACE INTO items VALUES (?, ?, ?, ?, ?, ?)').run(pk, key, format, version, expires, body);
}

export function hasTable(database: DatabaseFile): Promise<boolean> {
  return database.read(() => {
    const { user_version: layout } = database.statement('SELECT * FROM pragma_user_version').get() as {
      user_version: number;
    };
    if (layout > LAYOUT) throw new TribunalError('The data folder was written by a newer Tribunal. Upgrade to use it.');
    return layout === LAYOUT;
  });
}

/** The table appears with all of its first rows, or not at all. */
export function createTable(database: DatabaseFile, rows: readonly Row[]): Promise<void> {
  return database.write(() => {
    database.exec(CREATE);
    for (const row of rows) saveRow(database, row);
  });
}
