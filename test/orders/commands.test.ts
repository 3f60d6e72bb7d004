import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { parseSettings } from '../../src/config/parse-settings.js';
import { createExchange } from '../../src/wiring/exchange.js';
import { openLocalAccount } from '../../src/wiring/local-account.js';
import { createMarket } from '../../src/wiring/market.js';
import { readLines, scratch, tribunal, writeConfig } from '../support/cli.js';
import { startVenue } from '../support/venues/venue.js';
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
