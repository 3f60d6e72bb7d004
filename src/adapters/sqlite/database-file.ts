import { statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import type Libsql from 'libsql';
import { BusyError, messageOf, TribunalError } from '../../domain/errors.js';
import { type Connection, codeOf, connect, isBusy, isReadOnly, READ_ONLY_REMEDY } from './connect.js';
import { isDiskFull, Reserve } from './reserve.js';

const PATIENCE_MS = 30_000;
/** No write of a working command takes this long. */
const BLOCKED_MS = 5000;
const LONGEST_POLL_MS = 20;

export const STOPS_HOLD =
  "Stops that rest on the exchange still hold, and a position can be closed in the exchange's own app.";

/** A commit returns once it is on the disk. macOS needs `fullfsync` for that. */
const SETTINGS = `
  PRAGMA synchronous = FULL;
  PRAGMA fullfsync = ON;
  PRAGMA journal_mode = WAL;
  PRAGMA journal_size_limit = 8388608;`;

/** Tells a file from its copy, and from another that has taken its path. */
function identityOf(file: string): string | undefined {
  const stats = statSync(file, { bigint: true, throwIfNoEntry: false });
  return stats && `${stats.dev}-${stats.ino}`;
}

/**
 * One SQLite file, shared by every command that is running. A transaction never spans an `await`, so a process holds a
 * lock only while it is working, and a reader holds none that a writer needs.
 */
export class DatabaseFile {
  readonly #connection: Connection;
  readonly #identity: string | undefined;
  readonly #reserve: Reserve;
  readonly #statements = new Map<string, Libsql.Statement>();
  #hasWritten = false;
  #isBlocked = false;
  /** Hears once of each long wait for another process, which its callers' retries would otherwise sit out in silence. */
  onBlocked: ((message: string) => void) | undefined;

  private constructor(private readonly file: string) {
    this.#connection = connect(file);
    this.#identity = identityOf(file);
    this.#reserve = new Reserve(join(dirname(file), 'reserve'));
  }

  static async open(file: string): Promise<DatabaseFile> {
    const database = new DatabaseFile(file);
    try {
      await database.patiently(() => database.exec(SETTINGS));
      return database;
    } catch (error) {
      database.close();
      throw error;
    }
  }

  exec(sql: string): void {
    this.#connection.exec(sql);
  }

  /** For use inside `read` and `write`. */
  statement(sql: string): Libsql.Statement {
    const statement = this.#statements.get(sql) ?? this.#connection.prepare(sql);
    this.#statements.set(sql, statement);
    return statement;
  }

  read<T>(work: () => T): Promise<T> {
    return this.patiently(() => this.#transact('BEGIN; PRAGMA schema_version', work));
  }

  /** `work` is called again if its transaction was rolled back for want of room. */
  async write<T>(work: () => T): Promise<T> {
    // A commit blocks until the disk has it. Many in a row would keep the exchange's replies and the timers waiting.
    await nextTurn();
    this.#hasWritten = true;
    const result = await this.patiently(() => this.#transact('BEGIN IMMEDIATE', work));
    this.#isBlocked = false;
    return result;
  }

  /**
   * The lock is taken by `begin` and never by a prepared statement. libsql leaves one that found the file busy
   * running, and from then on the connection's other writes report success and are not committed.
   */
  #transact<T>(begin: string, work: () => T): T {
    try {
      this.exec(begin);
      const result = work();
      this.exec('COMMIT');
      return result;
    } finally {
      if (this.#connection.inTransaction) this.exec('ROLLBACK');
    }
  }

  /** Tries again while another process is writing, or while the reserve can make room. Timers run meanwhile. */
  async patiently<T>(attempt: () => T): Promise<T> {
    let waitedMs = 0;
    for (let failures = 0; ; failures++) {
      this.#checkInPlace();
      try {
        return attempt();
      } catch (error) {
        const mayPass = isDiskFull(error) ? this.#makeRoom(failures) : isBusy(error) && waitedMs < PATIENCE_MS;
        if (!mayPass) throw this.#explained(error);
      }
      if (waitedMs >= BLOCKED_MS && !this.#isBlocked) {
        this.#isBlocked = true;
        this.onBlocked?.(this.#blockedText());
      }
      const waitMs = Math.min(failures, LONGEST_POLL_MS);
      waitedMs += waitMs;
      await sleep(waitMs);
    }
  }

  #checkInPlace(): void {
    // libsql aborts the process when a closed connection is used.
    if (!this.#connection.open) throw new TribunalError(`${this.file} has been closed.`);
    // Writes to a deleted file would be lost, and whatever is at its path now would look like an empty account.
    if (identityOf(this.file) !== this.#identity)
      throw new TribunalError(`${this.file} was moved or deleted while in use. Start Tribunal again on its folder.`);
  }

  /** After a checkpoint the log is written from its start again, which often spares the reserve. */
  #makeRoom(failures: number): boolean {
    this.#checkpoint('PASSIVE');
    return failures === 0 || this.#reserve.release();
  }

  #checkpoint(mode: 'PASSIVE' | 'TRUNCATE'): void {
    try {
      this.exec(`PRAGMA wal_checkpoint(${mode})`);
    } catch {
      // Everything is still in the log, and a later checkpoint copies it.
    }
  }

  #blockedText(): string {
    return `Another process is stuck in the middle of a write to ${this.file}, so no order or stop can be sent. If it is suspended, resume it. Otherwise stop it.`;
  }

  #explained(cause: unknown): unknown {
    const { file } = this;
    if (isDiskFull(cause)) {
      const message = `The disk that holds ${dirname(file)} is full or failing (${messageOf(cause)}), and Tribunal's reserve is used up. Free some space now: no order can be sent until then.`;
      return new TribunalError(message, { cause });
    }
    if (isBusy(cause)) return new BusyError(this.#blockedText(), { cause });
    if (!codeOf(cause).startsWith('SQLITE_')) return cause;
    const remedy = isReadOnly(cause) ? READ_ONLY_REMEDY : `Check the disk, or restore a backup. ${STOPS_HOLD}`;
    return new TribunalError(`${file} cannot be used (${messageOf(cause)}). ${remedy}`, { cause });
  }

  /** Finds damage in pages that no command has needed yet. */
  verify(): Promise<void> {
    return this.read(() => {
      const { quick_check: finding } = this.statement('PRAGMA quick_check(1)').get() as { quick_check: string };
      if (finding !== 'ok') throw Object.assign(new Error('it is damaged'), { code: 'SQLITE_CORRUPT' });
    });
  }

  /** Takes back what the reserve has given. False while the disk is too full for that. */
  fillReserve(): boolean {
    this.#checkInPlace();
    return this.#reserve.fill();
  }

  close(): void {
    if (!this.#connection.open) return;
    // libsql keeps the file open until its statements are collected, so SQLite's own last checkpoint may never come.
    if (this.#hasWritten && identityOf(this.file) === this.#identity) this.#checkpoint('TRUNCATE');
    this.#statements.clear();
    this.#connection.close();
  }
}
