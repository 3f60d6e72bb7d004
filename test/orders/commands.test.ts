import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { parseSettings } from '../../src/config/parse-settings.js';
import { HOUR_MS } from '../../src/domain/time.js';
import { createExchange } from '../../src/wiring/exchange.js';
import { openLocalAccount } from '../../src/wiring/local-account.js';
import { createMarket } from '../../src/wiring/market.js';
import { readLines, scratch, tribunal, writeConfig } from '../support/cli.js';
import { TREND_TIME, trendingMarket } from '../support/context.js';
import { startModelServer } from '../support/model-server.js';
import { PLACING, startVenue } from '../support/venues/venue.js';
import { trader } from './trader.js';

/** A data folder whose account holds a long on a loopback venue, and a way to run commands on it. */
async function withPosition(mode) {
  const venue = await startVenue();
  onTestFinished(() => venue.close());
  const cwd = scratch();
  const input = { capital: 10_000, exchange: { ...venue.settings, mode }, feeds: { enabled: false } };
  const config = { settings: parseSettings(input), secrets: venue.secrets };
  const account = await openLocalAccount(config, join(cwd, 'data'));
  const market = createMarket(config.settings, account.clock);
  await trader({ ...account, market, exchange: createExchange({ ...account, ...config, market }) }).enter();
  await account.close();
  const configure = (changes) => writeConfig(cwd, { ...input, ...changes });
  configure({});
  return { cwd, venue, configure, run: (...args) => tribunal(args, { cwd, env: venue.secrets }) };
}

test('status asks no exchange, and pause and resume show in it', async () => {
  const { venue, run } = await withPosition('paper');
  venue.requests.length = 0;
  expect((await run('pause', '--json')).json().paused).toBe(true);
  expect((await run('status')).stdout).toMatch(
    /binance spot paper[\s\S]*Paused[\s\S]*BTC\/USDT +long +0\.05144 +60,012 +58,211\.7/,
  );
  expect((await run('resume')).stdout).toMatch(/^Resumed/);
  expect((await run('status', '--json')).json()).toMatchObject({
    paused: false,
    // The capital less a fee of 0.1% on 0.05144 × 60,012.
    equity: '9996.91298272',
    positions: [{ symbol: 'BTC/USDT', stopRests: true, openedAt: expect.stringMatching(/Z$/) }],
  });
  expect(venue.requests).toEqual([]);
});

test('close needs no model key and no configured symbol, and says when it cannot close', async () => {
  const { cwd, venue, configure, run } = await withPosition('live');
  configure({ exchange: venue.settings });
  expect(await run('close', '--all')).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/BTC\/USDT is still open on the binance spot live/),
  });

  configure({ symbols: ['ETH/USDT'], llm: { backend: 'openai', baseUrl: 'http://127.0.0.1:9' } });
  expect(await run('close', 'BTC/USD')).toMatchObject({ code: 1, stderr: expect.stringContaining('Open: BTC/USDT') });
  const refusal = venue.failNext({ status: 451, times: 100 });
  expect(await run('close', 'btc/usdt')).toMatchObject({
    code: 1,
    stdout: 'BTC/USDT is NOT closed.\n',
    stderr: expect.stringMatching(/region/),
  });
  refusal.times = 0;

  const closed = await run('close', '--all', '--json');
  expect([closed.code, closed.json()]).toMatchObject([
    0,
    { paused: true, results: [{ trade: { exitReason: 'close' }, error: null }] },
  ]);
  expect(venue.book.open('BTC')).toEqual([]);
  expect(venue.book.balance('BTC').lt(venue.book.step)).toBe(true);
  expect(readLines(join(cwd, 'data/tca_log.jsonl')).map(({ purpose }) => purpose)).toEqual(['entry', 'exit']);
});

test('debate books a stop that was hit on another symbol before it decides', async () => {
  const { venue, configure, run } = await withPosition('live');
  configure({ symbols: ['BTC/USDT', 'ETH/USDT'] });
  venue.setPrice(48_000);
  expect((await run('debate', 'ETH/USDT')).code).toBe(0);
  expect((await run('status', '--json')).json()).toMatchObject({
    trades: [{ symbol: 'BTC/USDT', exitReason: 'stop' }],
    locks: [{ code: 'daily_loss' }],
  });
});

test('a delisted position keeps neither `run` from starting nor, once it is forgotten, the symbol from leaving', async () => {
  const { venue, configure, run } = await withPosition('live');
  configure({ symbols: ['BTC/USDT', 'ETH/USDT'] });
  expect(await run('forget', 'BTC/USDT', '--yes')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('Run `tribunal close BTC/USDT` instead'),
  });
  venue.delist();
  const running = run('run');
  await vi.waitFor(() => expect(running.output.stderr).toContain('tribunal forget BTC/USDT'), { timeout: 30_000 });
  running.child.kill('SIGINT');
  expect((await running).code).toBe(0);
  expect((await run('status')).stdout).toContain('halted or delisted BTC/USDT');
  expect((await run('close')).stderr).toContain('tribunal forget BTC/USDT');

  expect(await run('forget', 'BTC/USDT')).toMatchObject({ code: 1, stderr: expect.stringContaining('--yes') });
  expect((await run('forget', 'btc/usdt', '--yes', '--json')).json().trade).toMatchObject({
    exitReason: 'written_off',
    exitPrice: '60000',
  });
  expect((await run('status', '--json')).json()).toMatchObject({ positions: [], unreachable: [] });
  expect((await run('forget', 'BTC/USDT', '--yes')).stderr).toContain('Nothing is open');
});

test('`run` refuses symbols in another currency than its ledger', async () => {
  const { configure, run } = await withPosition('live');
  await run('close');
  configure({ symbols: ['ETH/BTC'], capital: 0.01 });
  expect(await run('run')).toMatchObject({ code: 1, stderr: expect.stringContaining('ledger is in USDT') });
  expect((await run('status')).stdout).toMatch(/Equity +unknown: the ledger is in USDT/);
});

/** One Ctrl-C as npx delivers it, while the reply to an order is lost and the first lookups fail. */
async function interruptOrder(venue, start) {
  const lost = venue.failNext({ match: PLACING, handled: true, drop: true });
  venue.failNext({ match: /^GET \S+\/myTrades$/, status: 503, times: 2 });
  const running = start();
  await vi.waitFor(() => expect(lost.times).toBe(0), { timeout: 20_000, interval: 5 });
  running.child.kill('SIGINT');
  running.child.kill('SIGTERM');
  return running;
}

test('Ctrl-C lets close finish its order', async () => {
  const { venue, run } = await withPosition('live');
  expect(await interruptOrder(venue, () => run('close'))).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('closed at'),
    stderr: expect.stringContaining('Finishing the orders'),
  });
});

test('Ctrl-C after an entry has gone out waits for its stop and its record', async () => {
  const { candles } = trendingMarket();
  const shift = Math.floor(Date.now() / (4 * HOUR_MS)) * 4 * HOUR_MS - TREND_TIME;
  const past = candles.filter(({ time }) => time < TREND_TIME).map((row) => ({ ...row, time: row.time + shift }));
  const timeframe = `${(candles[1].time - candles[0].time) / HOUR_MS}h`;
  const venue = await startVenue({ candles: past, timeframe, price: Math.round(past.at(-1).close) });
  const model = await startModelServer();
  onTestFinished(() => Promise.all([venue.close(), model.close()]));
  const cwd = scratch();
  const exchange = { ...venue.settings, mode: 'live' };
  writeConfig(cwd, { capital: 10_000, exchange, llm: model.llm, feeds: { enabled: false } });
  const start = () => tribunal(['debate', '--execute', '--json'], { cwd, env: venue.secrets });
  expect((await interruptOrder(venue, start)).json().action.kind).toBe('enter');
  expect(venue.book.open('BTC')).toHaveLength(1);
});
