import {
  closeSync,
  cpSync,
  existsSync,
  fsyncSync,
  openSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import type { ClassicLevel } from 'classic-level';
import { fromAttributes, type Item } from '../adapters/dynamodb/item.js';
import type { DatabaseFile } from '../adapters/sqlite/database-file.js';
import { createTable, type Row } from '../adapters/sqlite/items-table.js';
import { loadNative } from '../adapters/sqlite/load-native.js';
import { InputError, messageOf, TribunalError } from '../domain/errors.js';
import { OLD_FOLDER, STORE_FOLDER } from './data-folder.js';

/** dynalite's keys for the table's items start with `item-tribunal~`. */
const ITEM_KEYS = { gte: 'item-tribunal~', lt: 'item-tribunal\x7f' };

/**
 * The earlier release opens an empty LevelDB as its lock before it touches its table. With this as the name of that
 * database's manifest, it cannot, and its error shows the name.
 */
const SEAL = 'A newer Tribunal has imported this folder. Use that one.\n';

function lockOf(dataDir: string): string {
  return join(dataDir, OLD_FOLDER, 'lock');
}

export function hasOldTable(dataDir: string): boolean {
  return existsSync(join(dataDir, OLD_FOLDER, 'table'));
}

export function isSealed(dataDir: string): boolean {
  const file = join(lockOf(dataDir), 'CURRENT');
  return existsSync(file) && readFileSync(file, 'utf8') === SEAL;
}

function seal(dataDir: string): void {
  const lock = lockOf(dataDir);
  writeFileSync(join(lock, 'seal'), SEAL, { flush: true });
  renameSync(join(lock, 'seal'), join(lock, 'CURRENT'));
  const descriptor = openSync(lock, 'r');
  fsyncSync(descriptor);
  closeSync(descriptor);
}

async function withLevel<T>(
  folder: string,
  work: (level: ClassicLevel<string, Item>) => Promise<T>,
  createIfMissing = true,
): Promise<T> {
  const { ClassicLevel: Level } = loadNative<{ ClassicLevel: typeof ClassicLevel }>('classic-level');
  const level = new Level<string, Item>(folder, { valueEncoding: 'json', createIfMissing });
  await level.open().catch((error: Error) => {
    throw error.cause ?? error;
  });
  try {
    return await work(level);
  } finally {
    await level.close();
  }
}

/** LevelDB rewrites its files even to read them, so a copy is read. */
async function readRows(dataDir: string): Promise<Row[]> {
  const copy = join(dataDir, STORE_FOLDER, 'importing');
  try {
    rmSync(copy, { recursive: true, force: true });
    cpSync(join(dataDir, OLD_FOLDER, 'table'), copy, { recursive: true, dereference: true });
    const items = await withLevel(copy, (level) => level.values(ITEM_KEYS).all(), false);
    return items.map((item) => ({ pk: item.pk?.S ?? '', ...fromAttributes(item) }));
  } finally {
    rmSync(copy, { recursive: true, force: true });
  }
}

/**
 * Copies every item of the earlier release's table, unchanged. The seal comes before the commit, so at no moment can
 * both releases trade. A crash between the two leaves an import that the next command does again.
 */
export async function importOldTable(dataDir: string, database: DatabaseFile): Promise<void> {
  const copyItems = async (): Promise<void> => {
    const rows = await readRows(dataDir);
    seal(dataDir);
    await createTable(database, rows);
  };
  // A `run` that is waiting for the next minute may hold only its scheduler's lock.
  const scheduler = join(dataDir, OLD_FOLDER, 'scheduler');
  try {
    if (isSealed(dataDir)) await copyItems();
    else await withLevel(lockOf(dataDir), () => withLevel(scheduler, copyItems));
  } catch (cause) {
    if (cause instanceof InputError) throw cause;
    if ((cause as { code?: string }).code === 'LEVEL_LOCKED') {
      const message = `An earlier Tribunal is still running on ${dataDir}. Stop its \`run\` and \`dashboard\`, then try again: the folder is then imported.`;
      throw new InputError(message, { cause });
    }
    const remedy = isSealed(dataDir) ? ` after you delete ${lockOf(dataDir)}` : '';
    const message = `${join(dataDir, OLD_FOLDER)} could not be imported (${messageOf(cause)}). Nothing in it is lost, and the earlier Tribunal can still use it${remedy}.`;
    throw new TribunalError(message, { cause });
  }
}
