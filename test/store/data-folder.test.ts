import {
  chmodSync,
  cpSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { connect } from '../../src/adapters/sqlite/connect.js';
import { DatabaseFile } from '../../src/adapters/sqlite/database-file.js';
import { DAY_MS } from '../../src/domain/time.js';
import { runLockFile } from '../../src/local/data-folder.js';
import { tryToLock } from '../../src/local/folder-lock.js';
import { TCA } from '../../src/ports/collections.js';
import { ABSENT } from '../../src/ports/store.js';
import { scratch, tribunal, writeConfig } from '../support/cli.js';
import { localTable, WORDS } from './tables.js';

const storeIn = async (folder) => (await localTable(folder)).storeFor('account');
const fileIn = (folder) => join(folder, 'sqlite/items.db');
const modeOf = (...path) => (statSync(join(...path)).mode & 0o777).toString(8);

function rawConnection(folder) {
  const connection = connect(fileIn(folder));
  onTestFinished(() => connection.close());
  return connection;
}

async function started(args, says) {
  const cwd = scratch();
  writeConfig(cwd, { exchange: { baseUrl: 'http://127.0.0.1:9' }, feeds: { enabled: false } });
  const running = tribunal(args, { cwd });
  onTestFinished(() => running.child.kill('SIGKILL'));
  await vi.waitFor(() => expect(running.output.stderr + running.output.stdout).toMatch(says), 15_000);
  return { running, cwd, folder: join(cwd, 'data') };
}

describe('the table of a data folder', () => {
  it('syncs its log at every commit', async () => {
    const database = await DatabaseFile.open(join(scratch(), 'items.db'));
    onTestFinished(() => database.close());
    const settings = database.statement('SELECT * FROM pragma_synchronous, pragma_journal_mode, pragma_fullfsync');
    expect(await database.read(() => settings.get())).toMatchObject({
      synchronous: 2,
      journal_mode: 'wal',
      fullfsync: 1,
    });
  });

  it('waits for another writer, reads meanwhile, and has committed each write that it reports', async () => {
    const folder = scratch();
    const [store, other] = [await storeIn(folder), rawConnection(folder)];
    other.exec('BEGIN IMMEDIATE');
    const writes = Promise.all([store.put(WORDS, 'a', 'one', ABSENT), store.set(WORDS, 'b', 'two')]);
    await sleep(50);
    expect(await store.list(WORDS)).toEqual([]);
    other.exec('COMMIT');
    await writes;
    await store.remove(WORDS, 'b');
    expect(other.prepare('SELECT key FROM items').all()).toEqual([{ key: 'a' }]);
  });

  it('lets timers and replies through between writes', async () => {
    const store = await storeIn();
    const turn = vi.fn();
    setImmediate(turn);
    for (const word of ['one', 'two']) await store.set(WORDS, 'a', word);
    expect(turn).toHaveBeenCalled();
  });

  it('is written while a reader stands still in the middle of a read', async () => {
    const folder = scratch();
    const store = await storeIn(folder);
    rawConnection(folder).exec('BEGIN; SELECT * FROM items');
    // Enough to pass the size at which the log is checkpointed.
    for (let version = 0; version < 20; version++)
      expect(await store.put(WORDS, 'a', `${version % 10}`.repeat(390_000), version)).toBe(true);
  });

  it('is used while the dashboard that made it is suspended', async () => {
    const { running, cwd } = await started(['dashboard', '--port', '0'], /Dashboard/);
    running.child.kill('SIGSTOP');
    expect((await tribunal(['pause'], { cwd })).code).toBe(0);
    expect((await tribunal(['status', '--json'], { cwd })).json().paused).toBe(true);
  });

  it('is made once by commands that start together', async () => {
    const cwd = scratch();
    const results = await Promise.all([1, 2, 3, 4].map(() => tribunal(['status', '--json'], { cwd })));
    expect(results.map(({ stderr }) => stderr).join('')).toBe('');
    expect(new Set(results.map((result) => result.json().account)).size).toBe(1);
  });

  it('deletes working items once they have expired, and never a record', async () => {
    const store = await storeIn();
    const WORKING = { ...WORDS, name: 'working', keepDays: 30 };
    onTestFinished(() => vi.useRealTimers());
    await store.set(WORDS, 'record', '');
    for (const day of [0, 29, 31]) {
      vi.setSystemTime(vi.getRealSystemTime() + day * DAY_MS);
      await store.set(WORKING, `day ${day}`, '');
    }
    const left = [...(await store.list(WORKING)), ...(await store.list(WORDS))];
    expect(left.map(({ key }) => key)).toEqual(['day 29', 'day 31', 'record']);
  });

  it('is apart from a copy that was made while it was open', async () => {
    const [folder, copy] = [scratch(), scratch()];
    const original = await storeIn(folder);
    await original.set(WORDS, 'a', 'before');
    cpSync(folder, copy, { recursive: true });
    const copied = await storeIn(copy);
    expect((await copied.get(WORDS, 'a')).value).toBe('before');
    await copied.set(WORDS, 'a', 'copy');
    expect((await original.get(WORDS, 'a')).value).toBe('before');
  });

  it('is never mistaken for the folder that takes its place when it is moved', async () => {
    const [folder, moved] = [join(scratch(), 'data'), join(scratch(), 'data')];
    const table = await localTable(folder);
    await table.storeFor('account').set(WORDS, 'a', 'kept');
    renameSync(folder, moved);
    await (await storeIn(folder)).set(WORDS, 'a', 'new');
    await expect(table.storeFor('account').get(WORDS, 'a')).rejects.toThrow(/moved or deleted/);
    await table.close();
    for (const [each, value] of Object.entries({ [moved]: 'kept', [folder]: 'new' }))
      expect((await (await storeIn(each)).get(WORDS, 'a')).value).toBe(value);
  });

  it('takes no write once it is deleted or closed', async () => {
    const folder = scratch();
    const table = await localTable(folder);
    rmSync(folder, { recursive: true });
    await expect(table.storeFor('account').set(WORDS, 'a', 'lost')).rejects.toThrow(/moved or deleted/);
    await table.close();
    await expect(table.storeFor('account').set(WORDS, 'a', 'lost')).rejects.toThrow(/closed/);
  });

  it('refuses a file that is damaged, and one from a newer release', async () => {
    const [damaged, newer] = [scratch(), scratch()];
    mkdirSync(join(damaged, 'sqlite'));
    writeFileSync(fileIn(damaged), 'x'.repeat(5000));
    await expect(localTable(damaged)).rejects.toThrow(/items.db cannot be used .*restore a backup/);
    await localTable(newer);
    rawConnection(newer).exec('PRAGMA user_version = 2');
    await expect(localTable(newer)).rejects.toThrow(/newer Tribunal/);
  });

  it.each([
    ['deleted', (file) => rmSync(file)],
    ['emptied', (file) => writeFileSync(file, '')],
  ])('is not taken for a flat account when it has been %s', async (_how, lose) => {
    const folder = scratch();
    await (await localTable(folder)).close();
    lose(fileIn(folder));
    for (const _ of [1, 2]) await expect(localTable(folder)).rejects.toThrow(/items.db is missing or has been emptied/);
    rmSync(join(folder, 'sqlite'), { recursive: true });
    expect(await (await storeIn(folder)).list(WORDS)).toEqual([]);
  });

  it('is not taken for a flat account when it was copied without the log that held all of it', async () => {
    const [folder, copy] = [scratch(), scratch()];
    await (await storeIn(folder)).set(WORDS, 'a', 'open');
    cpSync(folder, copy, { recursive: true, filter: (path) => !/-(wal|shm)$/.test(path) });
    await expect(localTable(copy)).rejects.toThrow(/has been emptied/);
  });

  it('does not call itself damaged when it is only read-only', async () => {
    const database = await DatabaseFile.open(join(scratch(), 'items.db'));
    onTestFinished(() => database.close());
    database.exec('PRAGMA query_only = ON');
    await expect(database.write(() => {})).rejects.toThrow(/Check who owns its files/);
  });
});

describe('a data folder', () => {
  it('is private, with all that is in it', async () => {
    const folder = join(scratch(), 'data');
    await (await storeIn(folder)).put(TCA, 'a', { orderId: 'a', time: 0 }, ABSENT);
    const paths = ['', ...readdirSync(folder, { recursive: true })];
    expect(paths).toEqual(expect.arrayContaining(['tca_log.jsonl', 'sqlite/items.db-wal']));
    expect(paths.filter((path) => !modeOf(folder, path).endsWith('00'))).toEqual([]);
  });

  it.each([
    ['predictions.jsonl', '700'],
    ['notes.txt', '755'],
  ])('that was open to all and holds %s gets mode %s, and private logs', async (name, mode) => {
    const folder = scratch();
    for (const file of ['tca_log.jsonl', name]) writeFileSync(join(folder, file), '', { mode: 0o644 });
    chmodSync(folder, 0o755);
    await localTable(folder);
    expect([modeOf(folder), modeOf(folder, 'tca_log.jsonl'), modeOf(folder, 'sqlite')]).toEqual([mode, '600', '700']);
  });

  it('fails `doctor` when a page of its table is damaged', async () => {
    const cwd = scratch();
    writeConfig(cwd, { exchange: { baseUrl: 'http://127.0.0.1:9' }, feeds: { enabled: false } });
    const finding = async () =>
      (await tribunal(['doctor', '--json'], { cwd })).json().checks.find(({ name }) => name === 'Data folder');
    const table = await localTable(join(cwd, 'data'));
    await table.storeFor('account').set(WORDS, 'a', 'x'.repeat(50_000));
    await table.close();
    expect((await finding()).status).toBe('ok');
    const file = fileIn(join(cwd, 'data'));
    writeFileSync(file, readFileSync(file).fill(0xff, 8 * 4096, 9 * 4096));
    expect(await finding()).toMatchObject({
      status: 'fail',
      detail: expect.stringMatching(/items.db .*restore a backup/),
    });
  });

  it('names a lock that is damaged', async () => {
    const file = join(scratch(), 'run.lock');
    writeFileSync(file, 'x'.repeat(5000));
    await expect(tryToLock(file)).rejects.toThrow(/run.lock cannot be taken .* may be deleted/);
  });

  it('has one `run` at a time, and is free again after a kill', async () => {
    const { running, cwd, folder } = await started(['run'], /Running/);
    expect(await tribunal(['run'], { cwd })).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/already running/),
    });
    expect(await tryToLock(runLockFile(folder))).toBeNull();
    running.child.kill('SIGKILL');
    await running;
    const lock = await tryToLock(runLockFile(folder));
    expect(await tryToLock(runLockFile(folder))).toBeNull();
    await lock.close();
    await (await tryToLock(runLockFile(folder))).close();
  });
});
