import { connect, isBusy } from '../adapters/sqlite/connect.js';
import { messageOf, TribunalError } from '../domain/errors.js';

export interface Lock {
  close(): Promise<void>;
}

/**
 * Null when it is held already. It is SQLite's write lock on an empty file, which the system releases even after a
 * kill, and which needs no room on the disk.
 */
export async function tryToLock(file: string): Promise<Lock | null> {
  const connection = connect(file);
  try {
    connection.exec('PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE');
    return { close: async () => void connection.close() };
  } catch (error) {
    connection.close();
    if (isBusy(error)) return null;
    throw new TribunalError(
      `The lock ${file} cannot be taken (${messageOf(error)}). It holds no data, and may be deleted.`,
      { cause: error },
    );
  }
}
