import { cpSync, existsSync, mkdirSync, readFileSync, renameSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Level } from 'level';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import * as z from 'zod';
import { journalled } from '../../src/adapters/journal/journalled-store.js';
import { MemoryStore } from '../../src/adapters/memory/memory-store.js';
import { openDatabase } from '../../src/local/database.js';
import { PREDICTIONS } from '../../src/ports/collections.js';
import { ABSENT, withPrefix } from '../../src/ports/store.js';
import { updateItem } from '../../src/ports/update-item.js';
import { readLines, scratch, tribunal, writeConfig } from '../support/cli.js';

const WORDS = { name: 'word', format: 1, schema: z.string() };
const COUNTS = { name: 'count', format: 1, schema: z.number() };

const socketIn = (folder) => readFileSync(join(folder, 'dynamodb/socket'), 'utf8');

async function table(folder = scratch()) {
  const opened = await openDatabase(folder);
  onTestFinished(() => opened.close());
  return opened;
}

describe.each([
  ['in memory', async () => new MemoryStore()],
  ['on DynamoDB', async () => (await table()).storeFor('account')],
])('a store %s', (_name, open) => {
  it('writes only at the version that was read', async () => {
    const store = await open();
    expect([await store.put(WORDS, 'a', 'one', ABSENT), await store.put(WORDS, 'a', 'two', ABSENT)]).toEqual([
      true,
      false,
    ]);
    expect([await store.put(WORDS, 'a', 'three', 1), await store.put(WORDS, 'a', 'four', 1)]).toEqual([true, false]);
    expect(await store.get(WORDS, 'a')).toEqual({ key: 'a', value: 'three', version: 2 });
    expect(await store.gather([COUNTS, WORDS], 'a')).toEqual([undefined, 'three']);
    await store.remove(WORDS, 'a');
    expect(await store.get(WORDS, 'a')).toBeUndefined();
  });

  it('loses no update among 20 writers', async () => {
    const store = await open();
    await Promise.all(Array.from({ length: 20 }, () => updateItem(store, COUNTS, 'n', 0, (count) => count + 1)));
    expect((await store.get(COUNTS, 'n')).value).toBe(20);
  });

  it('lists a range in key order, across pages', async () => {
    const store = await open();
    for (const key of ['b2', 'a', 'b1', 'c', 'b3']) await store.set(WORDS, key, 'x'.repeat(390_000));
    const keys = async (range) => (await store.list(WORDS, range)).map(({ key }) => key).join();
    expect(await keys()).toBe('a,b1,b2,b3,c');
    expect(await keys(withPrefix('b'))).toBe('b1,b2,b3');
    expect(await keys({ to: 'b3', limit: 2, newestFirst: true })).toBe('b3,b2');
    expect(await keys({ from: 'b3' })).toBe('b3,c');
    expect(await keys({ from: 'c', to: 'a' })).toBe('');
  });
});

describe('the table of a data folder', () => {
  it('keeps accounts apart', async () => {
    const opened = await table();
    await opened.storeFor('paper').set(WORDS, 'a', 'paper');
    expect(await opened.storeFor('live').list(WORDS)).toEqual([]);
  });

  it('refuses an item that is oversized in bytes, and one from a newer format', async () => {
    const store = (await table()).storeFor('account');
    await expect(store.set(WORDS, 'a', '汉'.repeat(140_000))).rejects.toThrow(/400 KB/);
    await store.set({ ...WORDS, format: 2 }, 'a', 'new');
    await expect(store.get(WORDS, 'a')).rejects.toThrow(/newer Tribunal/);
  });

  it('is taken over by a second user when its owner leaves, with every write kept', async () => {
    const folder = scratch();
    const owner = await openDatabase(folder);
    const store = (await table(folder)).storeFor('account');
    const writes = Array.from({ length: 40 }, (_, index) => store.put(WORDS, `${index}`, 'kept', ABSENT));
    await writes[0];
    await owner.close();
    expect(await Promise.all(writes)).not.toContain(false);
    expect(await store.list(WORDS)).toHaveLength(40);
  });

  it('listens in a folder that only its user can enter', async () => {
    const folder = scratch();
    await table(folder);
    expect(statSync(dirname(socketIn(folder))).mode & 0o777).toBe(0o700);
  });

  it('listens there too when the path of TMPDIR is too long for a socket', async () => {
    const [folder, long] = [scratch(), join(scratch(), 'x'.repeat(110))];
    mkdirSync(long);
    vi.stubEnv('TMPDIR', long);
    await table(folder).finally(() => vi.unstubAllEnvs());
    expect(statSync(socketIn(folder)).isSocket()).toBe(true);
  });

  it('is apart from a copy that was made while its owner ran', async () => {
    const [folder, copy] = [scratch(), scratch()];
    const original = (await table(folder)).storeFor('account');
    await original.set(WORDS, 'a', 'before');
    cpSync(folder, copy, { recursive: true });
    const copied = (await table(copy)).storeFor('account');
    expect((await copied.get(WORDS, 'a')).value).toBe('before');
    await copied.set(WORDS, 'a', 'copy');
    expect((await original.get(WORDS, 'a')).value).toBe('before');
  });

  it('is let go when moved, and never mistaken for the folder that takes its place', async () => {
    const [folder, moved] = [join(scratch(), 'data'), join(scratch(), 'data')];
    const store = (await table(folder)).storeFor('account');
    await store.set(WORDS, 'a', 'kept');
    renameSync(folder, moved);
    expect((await tribunal(['status', '--data-dir', folder], { cwd: scratch() })).code).toBe(0);
    await expect(store.get(WORDS, 'a')).rejects.toThrow(/moved or deleted/);
    expect((await (await table(moved)).storeFor('account').get(WORDS, 'a')).value).toBe('kept');
  });

  it('goes on when its socket is cleaned away', async () => {
    const folder = scratch();
    const store = (await table(folder)).storeFor('account');
    await store.set(WORDS, 'a', 'kept');
    rmSync(dirname(socketIn(folder)), { recursive: true });
    const entries = await Promise.all([1, 2, 3].map(() => store.get(WORDS, 'a')));
    expect(entries.map(({ value }) => value)).toEqual(['kept', 'kept', 'kept']);
  });

  it('is taken over from a killed owner, whose temporary folder is removed', async () => {
    const cwd = scratch();
    writeConfig(cwd, { exchange: { baseUrl: 'http://127.0.0.1:9' }, feeds: { enabled: false } });
    const running = tribunal(['run'], { cwd });
    onTestFinished(() => running.child.kill('SIGKILL'));
    await vi.waitFor(() => expect(running.output.stderr + running.output.stdout).toMatch(/Running/), 15_000);
    const folder = join(cwd, 'data');
    const store = (await table(folder)).storeFor('account');
    await store.set(WORDS, 'a', 'kept');
    const left = dirname(socketIn(folder));
    running.child.kill('SIGKILL');
    await running;
    expect((await store.get(WORDS, 'a')).value).toBe('kept');
    expect(existsSync(left)).toBe(false);
  });

  it('opens after its first owner died while creating it', async () => {
    const folder = scratch();
    await (await openDatabase(folder)).close();
    const level = new Level(join(folder, 'dynamodb/table'), { valueEncoding: 'json' });
    await level.put('table~tribunal', { ...(await level.get('table~tribunal')), TableStatus: 'CREATING' });
    await level.close();
    const [first, second] = await Promise.all([table(folder), table(folder)]);
    await first.storeFor('account').set(WORDS, 'a', 'written');
    expect((await second.storeFor('account').get(WORDS, 'a')).value).toBe('written');
  });
});

describe('predictions.jsonl', () => {
  const prediction = (id) => ({
    id,
    time: 0,
    reason: `理由 "${'x'.repeat(900)}"\n`,
    actual_outcome: 'pending',
    pnl: null,
  });

  it('holds one line a prediction, with its outcome written in place', async () => {
    const folder = scratch();
    const store = journalled(new MemoryStore(), folder, 'mine');
    await journalled(new MemoryStore(), folder, 'other').put(PREDICTIONS, '0', prediction('0'), ABSENT);
    for (let id = 0; id < 700; id++) await store.put(PREDICTIONS, `${id}`, prediction(`${id}`), ABSENT);
    await store.put(
      PREDICTIONS,
      '0',
      { ...prediction('0'), actual_outcome: 'avoided_loss', pnl: '-123456.123456789' },
      1,
    );
    const lines = readLines(join(folder, 'predictions.jsonl'));
    expect(lines).toHaveLength(701);
    expect(lines.slice(0, 2)).toMatchObject([
      { account: 'other', actual_outcome: 'pending' },
      {
        account: 'mine',
        actual_outcome: 'avoided_loss',
        pnl: '-123456.12345679',
        timestamp: '1970-01-01T00:00:00.000Z',
      },
    ]);
  });

  it('gets the line of a step that died between the table and the file, once', async () => {
    const [folder, inner] = [scratch(), new MemoryStore()];
    await inner.put(PREDICTIONS, '1', prediction('1'), ABSENT);
    for (const _ of [1, 2]) await journalled(inner, folder, 'mine').put(PREDICTIONS, '1', prediction('1'), ABSENT);
    expect(readLines(join(folder, 'predictions.jsonl'))).toMatchObject([{ id: '1' }]);
  });
});
