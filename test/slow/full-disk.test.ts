import { execFileSync, spawnSync } from 'node:child_process';
import { appendFileSync, mkdtempSync, rmdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { HOUR_MS } from '../../src/domain/time.js';
import { ABSENT } from '../../src/ports/store.js';
import { releasedFolder, releasedVenue, scene } from '../store/released.js';
import { localTable, WORDS } from '../store/tables.js';
import { readLines, scratch, tribunal, writeConfig } from '../support/cli.js';
import { trendingMarket } from '../support/context.js';
import { startChatServer } from '../support/feishu.js';
import { shiftedTime } from '../support/shifted-time.js';

const mount = (folder) => spawnSync('mount', ['-t', 'tmpfs', '-o', 'size=24m', 'tmpfs', folder]).status === 0;
const unmount = (folder) => execFileSync('umount', ['--lazy', folder]);

/** It takes root on Linux. */
function canMount() {
  const folder = mkdtempSync(join(tmpdir(), 'tribunal-test-'));
  const mounted = mount(folder);
  if (mounted) unmount(folder);
  rmdirSync(folder);
  return mounted;
}

function smallDisk() {
  const folder = scratch();
  if (!mount(folder)) throw new Error('No small disk could be mounted.');
  onTestFinished(() => unmount(folder));
  const filler = join(folder, 'filler');
  const fill = () => expect(() => appendFileSync(filler, Buffer.alloc(32 << 20))).toThrow(/ENOSPC/);
  return { folder, fill, free: () => rmSync(filler) };
}

describe.runIf(canMount())('on a full disk', () => {
  it('`run` alerts and trails the stop, `close` closes, and decisions wait for room', async () => {
    const [disk, cwd, clock] = [smallDisk(), scratch(), shiftedTime(0)];
    const data = releasedFolder(disk.folder);
    const venue = await releasedVenue(clock.set, clock.now);
    writeConfig(cwd, { ...scene.settings, exchange: { ...venue.settings, mode: 'live' }, feeds: { enabled: false } });
    const chat = await startChatServer();
    onTestFinished(chat.close);
    const command = (...args) =>
      tribunal([...args, '--data-dir', data], {
        cwd,
        env: { ...venue.secrets, ...chat.secrets.feishu, ...clock.env() },
      });
    const stops = () => venue.book.orders.filter(({ status }) => status === 'open').map(({ stopPrice }) => +stopPrice);
    expect((await command('status')).code).toBe(0);
    const [firstStop] = stops();

    disk.fill();
    expect(await command('debate')).toMatchObject({ code: 1, stderr: expect.stringMatching(/disk .* is full/) });

    disk.fill();
    clock.set(scene.time + 123 * HOUR_MS);
    venue.setPrice(trendingMarket().candles.findLast(({ time }) => time <= clock.now()).open);
    chat.posts.length = 0;
    const running = command('run');
    onTestFinished(() => running.child.kill('SIGKILL'));
    await vi.waitFor(() => {
      expect(stops()[0]).toBeGreaterThan(firstStop);
      expect(chat.texts().join()).toMatch(/disk .* is full/);
    }, 30_000);
    running.child.kill('SIGTERM');
    expect((await running).code).toBe(0);

    disk.fill();
    expect(await command('close', '--all')).toMatchObject({ code: 0, stderr: '' });
    expect(stops()).toEqual([]);
    expect((await command('status', '--json')).json()).toMatchObject({
      positions: [],
      trades: [{ exitReason: 'close' }],
    });
    expect(readLines(join(data, 'tca_log.jsonl')).at(-1)).toMatchObject({ side: 'sell' });

    disk.free();
    expect((await command('debate', '--json')).json().status).toBe('decided');
  });

  it('an account of 100 kB is rewritten 1,000 times while something takes every byte that is freed', async () => {
    const disk = smallDisk();
    const store = (await localTable(join(disk.folder, 'data'))).storeFor('account');
    for (let version = 0; version < 1000; version++) {
      disk.fill();
      expect(await store.put(WORDS, 'a', `${version % 10}`.repeat(100_000), version)).toBe(true);
    }
  });

  it('a write that the reserve cannot hold is refused in plain words, and nothing is lost', async () => {
    const disk = smallDisk();
    const store = (await localTable(join(disk.folder, 'data'))).storeFor('account');
    const put = (key) => store.put(WORDS, `${key}`, 'x'.repeat(300_000), ABSENT);
    disk.fill();
    let written = 0;
    await expect(async () => {
      while (await put(written)) written++;
    }).rejects.toThrow(/is full .* reserve is used up/);
    expect(await store.list(WORDS)).toHaveLength(written);
    disk.free();
    expect(await put(written)).toBe(true);
  });
});
