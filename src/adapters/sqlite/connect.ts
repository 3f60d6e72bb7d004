import { closeSync, openSync } from 'node:fs';
import type Libsql from 'libsql';
import { loadNative } from './load-native.js';

export type Connection = Libsql.Database;

export function codeOf(error: unknown): string {
  return String((error as { code?: unknown }).code);
}

export function isBusy(error: unknown): boolean {
  return codeOf(error).startsWith('SQLITE_BUSY');
}

export const READ_ONLY_REMEDY =
  'Every command needs to write there. Check who owns its files, and that its disk is writable.';

export function isReadOnly(error: unknown): boolean {
  return /^(SQLITE_READONLY|EACCES|EPERM|EROFS)/.test(codeOf(error));
}

/** Makes the file private if it is new, and SQLite gives its side files the same mode. Nothing waits for a lock. */
export function connect(file: string): Connection {
  const Database = loadNative<typeof Libsql>('libsql');
  try {
    // Never opened if it exists: closing any descriptor of a file drops all of this process's locks on it.
    closeSync(openSync(file, 'wx', 0o600));
  } catch (error) {
    if (codeOf(error) !== 'EEXIST') throw error;
  }
  return new Database(file, { timeout: 0 });
}
