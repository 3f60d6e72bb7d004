import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { journalled } from '../adapters/journal/journalled-store.js';
import { DatabaseFile } from '../adapters/sqlite/database-file.js';
import { createTable, hasTable } from '../adapters/sqlite/items-table.js';
import { isDiskFull } from '../adapters/sqlite/reserve.js';
import { SqliteStore } from '../adapters/sqlite/sqlite-store.js';
import { BusyError, InputError, messageOf, TribunalError } from '../domain/errors.js';
import type { Store, Table } from '../ports/store.js';
import { OLD_FOLDER, prepareFolder, STORE_FOLDER } from './data-folder.js';
import { hasOldTable, importOldTable, isSealed } from './database-import.js';
import { tryToLock } from './folder-lock.js';

const POLL_MS = 25;
const SETUP_PATIENCE_MS = 120_000;

/** One command makes the table, and those that started with it wait. */
async function ensureTable(dataDir: string, database: DatabaseFile): Promise<void> {
  for (let waitedMs = 0; !(await hasTable(database)); waitedMs += POLL_MS) {
    const lock = await tryToLock(join(dataDir, STORE_FOLDER, 'setup.lock'));
    if (lock) {
      try {
        if (await hasTable(database)) return;
        return await (hasOldTable(dataDir) ? importOldTable(dataDir, database) : createTable(database, []));
      } finally {
        await lock.close();
      }
    }
    if (waitedMs > SETUP_PATIENCE_MS)
      throw new BusyError(`Another command is setting up ${dataDir}. If it is suspended, resume it or stop it.`);
    await sleep(POLL_MS);
  }
}

async function openFile(dataDir: string): Promise<DatabaseFile> {
  const [store, old] = [join(dataDir, STORE_FOLDER), join(dataDir, OLD_FOLDER)];
  const file = join(store, 'items.db');
  if (isSealed(dataDir) && !existsSync(file)) {
    throw new InputError(
      `${file} is missing, and ${old} holds only what was there before the upgrade. Put the file back, or delete ${join(old, 'lock')} to import the old records again.`,
    );
  }
  prepareFolder(dataDir);
  const database = await DatabaseFile.open(file);
  try {
    await ensureTable(dataDir, database);
    if (hasOldTable(dataDir) && !isSealed(dataDir)) {
      throw new InputError(
        `An earlier Tribunal has been let into ${dataDir}, which now holds two ledgers. Move away the one that is out of date: ${old} is the earlier release's, and ${store} is this one's.`,
      );
    }
    database.fillReserve();
    return database;
  } catch (error) {
    database.close();
    throw error;
  }
}

/** The table of a data folder, with its JSONL logs kept in step. */
export async function openDatabase(given: string): Promise<Table> {
  const dataDir = resolve(given);
  const database = await openFile(dataDir).catch((cause: unknown) => {
    if (cause instanceof TribunalError) throw cause;
    const remedy = isDiskFull(cause) ? 'Its disk is full. Free some space.' : 'Check --data-dir.';
    throw new InputError(`The data folder ${given} cannot be used (${messageOf(cause)}). ${remedy}`, { cause });
  });
  const withRoom = (write: () => void): Promise<void> => database.patiently(write);
  const storeFor = (accountKey: string): Store =>
    journalled(new SqliteStore(database, accountKey), dataDir, accountKey, withRoom);
  return { storeFor, close: async () => database.close() };
}
