import { closeSync, openSync } from 'node:fs';
import { createRequire } from 'node:module';
import type Libsql from 'libsql';

export type Connection = Libsql.Database;

// It holds a native module, so it is loaded from node_modules and never bundled.
const load = createRequire(import.meta.url);

export function codeOf(error: unknown): string {
  return String((error as { code?: unknown }).code);
}

export function isBusy(error: unknown): boolean {
  return codeOf(error).startsWith('SQLITE_BUSY');
}

/** Makes the file private if it is new, and SQLite gives its side files the same mode. Nothing waits for a lock. */
export function connect(file: string): Connection {
  try {
    // Never opened if it exists: closing any descriptor of a file drops all of this process's locks on it.
    closeSync(openSync(file, 'wx', 0o600));
  } catch (error) {
    if (codeOf(error) !== 'EEXIST') throw error;
  }
  return new (load('libsql') as typeof Libsql)(file, { timeout: 0 });
}
