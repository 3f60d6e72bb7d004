import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { Command } from 'commander';
import { DAY_MS, HOUR_MS } from '../src/domain/time.js';
import { startFeedServer } from '../test/support/feed-server.js';
import { shiftedTime } from '../test/support/shifted-time.js';
import { startVenue } from '../test/support/venues/venue.js';
import { CLI } from './measure.js';

const SYMBOLS = 20;
const WINDOW_MS = 4 * HOUR_MS;
const ROWS = 10;

const { decisions, cli, mode } = new Command('npm run bench:run --')
  .description('Memory and folder size of one `tribunal run`, whose clock is moved on to each next window.')
  .option('--decisions <count>', 'how many to make', Number, 5000)
  .option('--mode <mode>', 'paper, or live on the loopback exchange', 'paper')
  .option('--cli <file>', 'another build to measure', CLI)
  .parse()
  .opts<{ decisions: number; cli: string; mode: string }>();

function folderBytes(folder: string): number {
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' });
  return files.reduce((sum, file) => sum + (statSync(join(folder, file), { throwIfNoEntry: false })?.size ?? 0), 0);
}

const cwd = mkdtempSync(join(tmpdir(), 'tribunal-bench-'));
const start = Date.UTC(2025, 0, 1, 0, 30);
const clock = shiftedTime(start);
const bases = Array.from({ length: SYMBOLS }, (_, index) => `C${index}`);
const venue = await startVenue({ clock, coins: Object.fromEntries(bases.map((base) => [base, 1000])) });
const feedServer = await startFeedServer(clock);
// Each coin rises and falls by turns, so that positions are opened, trailed and closed throughout.
venue.book.tape.price = (base: string, time = clock.now()): number => {
  const days = time / DAY_MS + 3 * bases.indexOf(base);
  return Math.round(10_000 * (1 + 0.2 * Math.sin(days / 5) + 0.02 * Math.sin(days * 5))) / 10;
};
const settings = {
  symbols: bases.map((base) => `${base}/USDT`),
  exchange: { ...venue.settings, mode },
  feeds: feedServer.feeds,
  schedule: { cron: '0 */4 * * *', timezone: 'UTC', staggerSeconds: 0 },
};
writeFileSync(join(cwd, 'config.yaml'), JSON.stringify(settings));

const child = fork(cli, ['run'], {
  cwd,
  execArgv: ['--expose-gc'],
  env: { ...venue.secrets, ...clock.env(), AWS_EC2_METADATA_DISABLED: 'true' },
  stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
});
const seen = { isRunning: false, scheduled: 0, decisions: 0, trades: 0 };
createInterface(child.stderr as Readable).on('line', (line) => {
  if (line.includes('Schedule "')) seen.isRunning = true;
  else if (/ #\S+ \S+ closed at/.test(line)) seen.trades++;
  else if (/ #\S+ \S+ \w+: /.test(line)) seen.decisions++;
  else if (seen.isRunning) console.error(line);
  if (/ schedule: | ALERT run_failed: /.test(line)) seen.scheduled++;
});

async function until(isDone: () => boolean): Promise<void> {
  for (; !isDone(); await sleep(20)) if (child.exitCode !== null) throw new Error('`run` has ended.');
}

try {
  await until(() => seen.isRunning);
  await sleep(1000);
  console.log('decisions  trades  days  heap MiB  resident MiB  folder MiB');
  for (let window = 1, row = 1; row <= ROWS; window++) {
    clock.set(start - 29.9 * 60_000 + window * WINDOW_MS);
    child.send({ shiftMs: clock.shiftMs });
    await until(() => seen.scheduled >= window * SYMBOLS);
    venue.requests.length = 0;
    if (seen.decisions < (row * decisions) / ROWS) continue;
    row++;
    child.send({ shiftMs: clock.shiftMs, measure: true });
    const [{ heapUsed, rss }] = (await once(child, 'message')) as [NodeJS.MemoryUsage];
    const sizes = [heapUsed, rss, folderBytes(join(cwd, 'data'))].map((bytes) => (bytes / 2 ** 20).toFixed(1));
    const cells = [seen.decisions, seen.trades, Math.round((window * WINDOW_MS) / DAY_MS), ...sizes];
    console.log(cells.map((cell, index) => String(cell).padStart([9, 8, 6, 10, 14, 12][index] ?? 0)).join(''));
  }
} finally {
  child.kill('SIGKILL');
  await Promise.all([venue.close(), feedServer.close()]);
  rmSync(cwd, { recursive: true, force: true, maxRetries: 3 });
}
