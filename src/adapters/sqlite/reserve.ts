import { randomBytes } from 'node:crypto';
import { appendFileSync, statSync, truncateSync } from 'node:fs';
import { codeOf } from './connect.js';

const RESERVE_BYTES = 8 << 20;
/** Given up a little at a time, so that whatever filled the disk cannot take it all. */
const SLICE_BYTES = 128 << 10;

/** SQLite reports a spent quota, and no room for its index file, as I/O errors. */
const FULL = new Set(['ENOSPC', 'EDQUOT', 'SQLITE_FULL', 'SQLITE_IOERR_WRITE', 'SQLITE_IOERR_SHMSIZE']);

export function isDiskFull(error: unknown): boolean {
  return FULL.has(codeOf(error));
}

/** A file that keeps room on the disk for stops and exits. */
export class Reserve {
  constructor(private readonly file: string) {}

  #bytes(): number {
    return statSync(this.file, { throwIfNoEntry: false })?.size ?? 0;
  }

  /** False if the disk has no room for all of it. */
  fill(): boolean {
    try {
      // Zeros would take no room on a file system that compresses.
      let slice: Buffer | undefined;
      while (this.#bytes() < RESERVE_BYTES) {
        slice ??= randomBytes(SLICE_BYTES);
        appendFileSync(this.file, slice, { mode: 0o600 });
      }
      return true;
    } catch (error) {
      if (isDiskFull(error)) return false;
      throw error;
    }
  }

  /** False if nothing is left to give. */
  release(): boolean {
    const bytes = this.#bytes();
    if (bytes > 0) truncateSync(this.file, Math.max(0, bytes - SLICE_BYTES));
    return bytes > 0;
  }
}
