import { existsSync, statSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { journalled } from '../adapters/journal/journalled-store.js';
import { isReadOnly, READ_ONLY_REMEDY } from '../adapters/sqlite/connect.js';
import { DatabaseFile, STOPS_HOLD } from '../adapters/sqlite/database-file.js';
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
/** Tells a table that was lost, as to a copy that failed, from a new one. Either would look like a flat account. */
const MADE_MARK = 'made';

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

function lostTable(dataDir: string, file: string): InputError {
  const moveAway = `move ${join(dataDir, STORE_FOLDER)} away`;
  const otherwise = isSealed(dataDir)
    ? `${moveAway} and delete ${join(dataDir, OLD_FOLDER, 'lock')} to import again what was there before the upgrade`
    : `${moveAway} to start with no positions and no records`;
  return new InputError(`${file} is missing or has been emptied. Restore a backup, or ${otherwise}. ${STOPS_HOLD}`);
}

async function openFile(dataDir: string): Promise<DatabaseFile> {
  const [store, old] = [join(dataDir, STORE_FOLDER), join(dataDir, OLD_FOLDER)];
  const file = join(store, 'items.db');
  const mark = join(store, MADE_MARK);
  const wasMade = existsSync(mark);
  // Before it is opened, because SQLite deletes the log of an empty file.
  if ((wasMade || isSealed(dataDir)) && !statSync(file, { throwIfNoEntry: false })?.size)
    throw lostTable(dataDir, file);
  prepareFolder(dataDir);
  const database = await DatabaseFile.open(file);
  try {
    if (wasMade && !(await hasTable(database))) throw lostTable(dataDir, file);
    await ensureTable(dataDir, database);
    if (!wasMade) await database.patiently(() => writeFileSync(mark, '', { mode: 0o600 }));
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

function remedyFor(cause: unknown): string {
  if (isDiskFull(cause)) return 'Its disk is full. Free some space.';
  return isReadOnly(cause) ? READ_ONLY_REMEDY : 'Check --data-dir.';
}

function openExplained(given: string): Promise<DatabaseFile> {
  return openFile(resolve(given)).catch((cause: unknown) => {
    if (cause instanceof TribunalError) throw cause;
    throw new InputError(`The data folder ${given} cannot be used (${messageOf(cause)}). ${remedyFor(cause)}`, {
      cause,
    });
  });
}

/** Throws unless every page of the folder's table can be read. A folder that has none yet is left as it is. */
export async function checkDatabase(given: string): Promise<void> {
  if (!existsSync(join(given, STORE_FOLDER)) && !isSealed(given)) return;
  const database = await openExplained(given);
  await database.verify().finally(() => database.close());
}

/** The table of a data folder, with its JSONL logs kept in step. */
export async function openDatabase(given: string, onBlocked?: (message: string) => void): Promise<Table> {
  const dataDir = resolve(given);
  const database = await openExplained(given);
  database.onBlocked = onBlocked;
  const withRoom = (write: () => void): Promise<void> => database.patiently(write);
  const storeFor = (accountKey: string): Store =>
    journalled(new SqliteStore(database, accountKey), dataDir, accountKey, withRoom);
  return { storeFor, close: async () => database.close() };
}
