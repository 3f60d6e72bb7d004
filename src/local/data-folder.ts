import { chmodSync, existsSync, mkdirSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { PREDICTIONS_FILE, TCA_FILE } from '../adapters/journal/lines.js';

export const STORE_FOLDER = 'sqlite';
/** Where release 0.1 kept its table. */
export const OLD_FOLDER = 'dynamodb';

/** The mode bit of a folder for all users, such as /tmp. */
const STICKY = 0o1000;
const LOGS = [PREDICTIONS_FILE, TCA_FILE];
const OWN_NAMES = new Set([
  STORE_FOLDER,
  OLD_FOLDER,
  ...LOGS,
  'export',
  'markets',
  'reply-cache',
  '.DS_Store',
  '.gitkeep',
]);

export function isDataFolder(folder: string): boolean {
  return [STORE_FOLDER, OLD_FOLDER].some((name) => existsSync(join(folder, name)));
}

export function runLockFile(dataDir: string): string {
  return join(dataDir, STORE_FOLDER, 'run.lock');
}

function makePrivate(path: string): void {
  const mode = statSync(path, { throwIfNoEntry: false })?.mode ?? 0;
  try {
    if (mode & 0o077) chmodSync(path, mode & 0o700);
  } catch {
    // It is another user's, or the file system has no modes. Neither is a reason to keep anyone from `close`.
  }
}

/** A folder that also holds other things, as `--data-dir .` does, keeps its mode. Tribunal's files in it do not. */
export function prepareFolder(dataDir: string): void {
  mkdirSync(join(dataDir, STORE_FOLDER), { recursive: true, mode: 0o700 });
  for (const name of [STORE_FOLDER, ...LOGS]) makePrivate(join(dataDir, name));
  const isShared = statSync(dataDir).mode & STICKY || readdirSync(dataDir).some((name) => !OWN_NAMES.has(name));
  if (!isShared) makePrivate(dataDir);
}
