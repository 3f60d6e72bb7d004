// Runs a built release against the loopback venue, and keeps what it stored and printed as a fixture:
//   npx tsx test/store/freeze-release.ts BUILT_CHECKOUT test/fixtures/release-COMMIT
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { ClassicLevel } from 'classic-level';
import { HOUR_MS } from '../../src/domain/time.js';
import { TREND_TIME, trendingMarket } from '../support/context.js';
import { startFeedServer } from '../support/feed-server.js';
import { startModelServer } from '../support/model-server.js';
import { shiftedTime } from '../support/shifted-time.js';
import { startVenue } from '../support/venues/venue.js';
import { collectionsIn, shapesText } from './stored-shapes.js';

const [release, out] = process.argv.slice(2).map((path) => resolve(path));
const cwd = mkdtempSync(join(tmpdir(), 'tribunal-freeze-'));
const start = TREND_TIME - 72 * HOUR_MS;
const clock = shiftedTime(start);
const { candles } = trendingMarket();
const servers = await Promise.all([startVenue({ clock, candles }), startModelServer(), startFeedServer(clock)]);
const [venue, model, { feeds }] = servers;
const settings = {
  capital: 10_000,
  symbols: ['BTC/USDT', 'ETH/USDT'],
  schedule: { cron: '0 1 * * *', timezone: 'UTC', staggerSeconds: 300 },
};

const sent = [];
function launch(mode, args, llm) {
  const exchange = { ...venue.settings, mode };
  writeFileSync(join(cwd, 'config.yaml'), JSON.stringify({ ...settings, exchange, feeds, llm }));
  const env = { ...process.env, ...venue.secrets, ...clock.env(), AWS_EC2_METADATA_DISABLED: 'true' };
  return spawn(process.execPath, [join(release, 'dist/lib/tribunal.js'), ...args], {
    cwd,
    env,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
}

async function command(mode, args, llm) {
  const before = venue.requests.length;
  const child = launch(mode, [...args, '--json'], llm);
  const [printed, [code]] = await Promise.all([text(child.stdout), once(child, 'close')]);
  if (code !== 0) throw new Error(`${args.join(' ')} failed: ${printed}`);
  for (const { method, url, headers, body } of venue.requests.slice(before)) {
    const { 'x-mbx-apikey': key, 'content-type': type } = headers;
    const kept = { 'x-mbx-apikey': key, 'content-type': type };
    if (method !== 'GET')
      sent.push({ time: clock.now(), price: venue.book.tape.price('BTC'), method, url, headers: kept, body });
  }
  return JSON.parse(printed);
}

function goTo(hours) {
  clock.set(start + hours * HOUR_MS + 5000);
  venue.setPrice(candles.findLast(({ time }) => time <= clock.now()).open);
}

// No two roles answer alike, so that totals which are given to the wrong one show.
for (const [index, role] of ['technical', 'onchain', 'sentiment', 'fundamental', 'risk'].entries())
  model.replies[role] = { recommendation: ['BUY', 'SELL', 'HOLD'][index % 3], confidence: 51 + 7 * index };
model.replies.judge = { target: 1_000_000 };

for (const hours of [0, 8, 16, 32, 48, 72]) {
  goTo(hours);
  await command('paper', ['debate'], hours % 48 === 0 ? model.llm : undefined);
  if (hours % 32 === 0) await command('paper', ['debate', 'ETH/USDT']);
  if (hours === 16) await command('paper', ['close', 'BTC/USDT']);
}
await command('live', ['debate', '--execute'], model.llm);

// The window's first run is killed while the judge is thinking, and its second has not begun.
clock.set(start + 73 * HOUR_MS - 2000);
let isJudging = false;
model.replies.judge = () => {
  isJudging = true;
};
const running = launch('live', ['run'], model.llm);
while (!isJudging) await sleep(50);
running.kill('SIGKILL');
await once(running, 'close');

const status = { paper: await command('paper', ['status']), live: await command('live', ['status']) };
await Promise.all(servers.map((server) => server.close()));

rmSync(out, { recursive: true, force: true });
mkdirSync(out, { recursive: true });
cpSync(join(cwd, 'data'), join(out, 'data'), { recursive: true });
const level = new ClassicLevel(join(cwd, 'data/dynamodb/table'), { valueEncoding: 'json' });
const items = (await level.values().all()).filter(({ pk }) => pk);
await level.close();
writeFileSync(join(out, 'items.json.gz'), gzipSync(JSON.stringify(items)));
writeFileSync(join(out, 'scene.json'), `${JSON.stringify({ time: clock.now(), settings, sent, status }, null, 1)}\n`);
writeFileSync(join(out, 'shapes.txt'), shapesText(await collectionsIn(release)));
rmSync(cwd, { recursive: true });
