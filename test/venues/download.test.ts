import { appendFileSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { mostTraded } from '../../src/adapters/ccxt/most-traded.js';
import { ReplayClock } from '../../src/adapters/clock/clocks.js';
import { readMarket } from '../../src/adapters/files/market-folder.js';
import { fetchHistory } from '../../src/cli/history/fetch-history.js';
import { DAY_MS, HOUR_MS } from '../../src/domain/time.js';
import { scratch, tribunal, writeConfig } from '../support/cli.js';
import { NOW } from '../support/venues/account.js';
import { startVenue } from '../support/venues/venue.js';

const LAST_CLOSE = Date.UTC(2025, 6, 11, 8);
const START = LAST_CLOSE - 100 * DAY_MS;

async function setUp({ id = 'binance', market = 'spot', ...options } = {}) {
  const clock = new ReplayClock(NOW);
  const venue = await startVenue({ id, clock, ...options });
  onTestFinished(() => venue.close());
  const folder = join(scratch(), 'btc');
  const origin = { format: 1, exchange: id, market, symbol: 'BTC/USDT', timeframe: '1h' };
  const { baseUrl } = venue.settings;
  const download = ({ from, to, out = folder, ...other } = {}) =>
    fetchHistory({ folder: out, origin: { ...origin, ...other }, baseUrl, from, to, clock, onProgress() {} });
  const contents = (path = folder) => readdirSync(path).map((name) => [name, readFileSync(join(path, name), 'utf8')]);
  return { venue, clock, folder, download, contents };
}

test.for(['binance', 'okx', 'bybit'])('%s gives a folder that reads back whole, with no open candle', async (id) => {
  const { folder, download } = await setUp({ id, market: 'perpetual' });
  await download({ from: START });
  const { candles, timeframe, gaps, repeats, series } = await readMarket(folder);
  expect({ timeframe, gaps, repeats }).toEqual({ timeframe: '1h', gaps: [], repeats: 0 });
  expect([candles[0].time, candles.at(-1).time, candles.length]).toEqual([START, LAST_CLOSE - HOUR_MS, 2400]);
  expect(series.funding).toHaveLength(301);
  expect(readdirSync(folder)).toEqual(['candles.csv', 'funding.csv', 'source.json']);
});

test('an interrupted download leaves no candle file, and resumes to the same bytes', async () => {
  const { venue, folder, download, contents } = await setUp();
  await download({ from: START, out: `${folder}-whole` });
  const fault = venue.failNext({ match: /klines/, skip: 2, times: 99, drop: true });
  await expect(download({ from: START })).rejects.toThrow(/2000 candles are kept: run the same command again/);
  expect(existsSync(join(folder, 'candles.csv'))).toBe(false);

  const journal = readdirSync(folder).find((name) => name.endsWith('.partial'));
  appendFileSync(join(folder, journal), '[{"time":17');
  fault.times = 0;
  venue.requests.length = 0;
  await download();
  expect(venue.requests.filter(({ route }) => /klines/.test(route))).toHaveLength(1);
  expect(contents()).toEqual(contents(`${folder}-whole`));
});

test('a passing failure is tried again, and a barred region is not', async () => {
  const { venue, download, folder } = await setUp();
  venue.failNext({ match: /klines/, status: 451 });
  await expect(download({ from: START })).rejects.toThrow(/region/);
  expect(existsSync(folder)).toBe(false);
  venue.failNext({ match: /klines/, skip: 1, times: 2, status: 503 });
  expect((await download({ from: START })).added).toBe(2400);
});

test('a download waits out a minute’s throttling, and reports a ban', async () => {
  const { venue, download, clock } = await setUp();
  venue.throttle(60, { match: /klines/ });
  expect((await download({ from: START + DAY_MS })).added).toBe(2376);
  expect([clock.time - NOW, venue.requests.filter(({ throttled }) => throttled).length]).toEqual([60_000, 1]);
  venue.throttle(7200, { match: /klines/, status: 418 });
  await expect(download({ from: START })).rejects.toThrow(/limiting requests \(HTTP 418\). Try again in 7200 s/);
});

test('a folder grows at both ends with no hole, and never shrinks', async () => {
  const { folder, download, contents } = await setUp({ id: 'okx' });
  await download({ from: START, out: `${folder}-whole` });
  await download({ from: START + 40 * DAY_MS, to: START + 50 * DAY_MS });
  expect((await download({ from: START + 90 * DAY_MS })).added).toBe(50 * 24);
  expect((await download({ from: START, to: START + DAY_MS })).added).toBe(40 * 24);
  expect((await download()).added).toBe(0);
  expect(contents()).toEqual(contents(`${folder}-whole`));
});

test('a file that a spreadsheet saved again is still brought up to date', async () => {
  const { folder, download, contents } = await setUp();
  const from = LAST_CLOSE - 2 * DAY_MS;
  await download({ from, out: `${folder}-whole` });
  await download({ from, to: from + DAY_MS });
  const file = join(folder, 'candles.csv');
  const saved = readFileSync(file, 'utf8').replaceAll(',', ';').replaceAll('.', ',').replaceAll('\n', '\r\n');
  writeFileSync(file, `\ufeff${saved.toUpperCase()}`);
  await download();
  expect(contents()).toEqual(contents(`${folder}-whole`));
});

test('dates before the listing are skipped, and said to be', async () => {
  const { download } = await setUp({ id: 'okx', listedAt: LAST_CLOSE - 10 * DAY_MS });
  expect(await download({ from: START })).toMatchObject({
    added: 240,
    notes: ['okx has no candles before 2025-07-01.'],
  });
});

test('nothing is mixed into a folder that holds something else', async () => {
  const { folder, download, contents } = await setUp();
  const from = LAST_CLOSE - DAY_MS;
  await download({ from, out: `${folder}-eth`, symbol: 'ETH/USDT' });
  await download({ from });
  const before = contents();
  for (const other of [{ symbol: 'ETH/USDT' }, { timeframe: '4h' }, { market: 'perpetual' }, { exchange: 'okx' }]) {
    await expect(download(other)).rejects.toThrow(/holds 1h candles of BTC\/USDT from binance spot, not/);
  }
  expect(contents()).toEqual(before);

  const file = join(folder, 'candles.csv');
  writeFileSync(file, readFileSync(join(`${folder}-eth`, 'candles.csv')));
  await expect(download()).rejects.toThrow(/prices in .* are not those/);
  writeFileSync(file, 'timestamp,open,high,low,close,volume,my_signal\n');
  await expect(download()).rejects.toThrow(/no longer starts with just the columns/);

  const own = scratch();
  writeFileSync(join(own, 'Candles.CSV'), 'mine');
  await expect(download({ from, out: own })).rejects.toThrow(/did not come from a download/);
});

test('spot goes on without funding, and a perpetual does not', async () => {
  const { venue, download, folder } = await setUp();
  venue.failNext({ match: /fundingRate/, status: 500, times: 99 });
  const from = LAST_CLOSE - DAY_MS;
  expect((await download({ from })).notes).toEqual([expect.stringMatching(/^No new funding rates/)]);
  await expect(download({ from, out: `${folder}-perp`, market: 'perpetual' })).rejects.toThrow(/HTTP 500/);
  expect(existsSync(join(`${folder}-perp`, 'candles.csv'))).toBe(false);
});

test.for([
  [{ timeframe: '7h' }, /--timeframe "7h" is not one of binance's: 1m, /],
  [{ timeframe: 'hourly' }, /--timeframe "hourly"/],
  [{ from: NOW }, /Choose an earlier --from/],
  [{ from: 0, timeframe: '1m' }, /2,000,000 candles/],
  [{ from: START - 9 * DAY_MS, to: START }, /There are no 1h candles/],
  [{ symbol: 'BTX/USDT' }, /Did you mean BTC\/USDT/],
])('%o is refused, and leaves nothing', async ([request, message]) => {
  const { download, folder } = await setUp({ listedAt: START });
  await expect(download(request)).rejects.toThrow(message);
  expect(existsSync(folder)).toBe(false);
});

test('the command prints one JSON document', async () => {
  const { venue } = await setUp();
  const cwd = scratch();
  writeConfig(cwd, { exchange: venue.settings });
  const run = await tribunal(['download', 'eth/usdt', '--from', '2025-07-01', '--to', '2025-07-03', '--json'], { cwd });
  const folder = join('data', 'markets', 'ETHUSDT-binance-spot-1h');
  expect(run.json()).toMatchObject({ folder, symbol: 'ETH/USDT', candles: 48, first: '2025-07-01T00:00:00.000Z' });
  expect(readFileSync(join(cwd, folder, 'funding.csv'), 'utf8')).toMatch(
    /^timestamp,funding_rate\n1751328000000,0.0001\n/,
  );
});

const TWO_DAYS = ['--from', '2025-07-01', '--to', '2025-07-03'];

async function basketSetUp(options) {
  const { venue } = await setUp(options);
  const cwd = scratch();
  writeConfig(cwd, { exchange: venue.settings });
  return { venue, cwd, run: (...args) => tribunal(args, { cwd }) };
}

test('several symbols make a basket, which one failure does not stop and a later run extends', async () => {
  const { run } = await basketSetUp();
  const first = await run('download', 'BTC/USDT', 'BTX/USDT', 'ETH/USDT', '--out', 'coins', ...TWO_DAYS);
  expect(first.code).toBe(1);
  expect(first.stdout).toMatch(/2 of 3 symbols.*flatters the past.*Next: tribunal backtest --market coins/s);
  expect(first.stderr).toMatch(/error: 1 of 3 symbols were not downloaded.\nBTX\/USDT: .*Did you mean/);

  await run('download', 'BNB/USDT', '--out', 'coins', ...TWO_DAYS);
  const { markets } = (
    await run('download', '--out', 'coins', '--from', '2025-05-20', '--to', '2025-07-03', '--json')
  ).json();
  expect(markets.map(({ added }) => added)).toEqual([42 * 24, 42 * 24, 42 * 24]);
  expect((await run('backtest', '--market', 'coins', '--json')).json().symbols).toEqual([
    'BNB/USDT',
    'BTC/USDT',
    'ETH/USDT',
  ]);
  expect((await run('download', 'BTC/USDT,ETH/USDT', '--out', 'coins/BTCUSDT')).stderr).toContain('holds one market');
});

test('a ban ends a basket’s download, and no further symbol is asked for', async () => {
  const { venue, run } = await basketSetUp();
  venue.failNext({ match: /klines/, status: 451, times: 99 });
  const { failed } = (await run('download', 'BTC/USDT', 'ETH/USDT', ...TWO_DAYS, '--json')).json();
  expect(failed.map(({ error }) => error)).toEqual([
    expect.stringMatching(/region/),
    expect.stringMatching(/^Not tried/),
  ]);
  expect(venue.requests.filter(({ route }) => /klines/.test(route))).toHaveLength(1);
});

test('the most traded leave out stablecoins and leveraged tokens', async () => {
  const turnover = { USDC: 99, DAI: 98, NEWPEG: 97, BTCUP: 96, ETH3L: 95, PAXG: 94, ETH: 9, JUP: 8, BTC: 7, BNB: 6 };
  const { venue, run } = await basketSetUp({
    coins: Object.fromEntries(Object.keys(turnover).map((base) => [base, 50])),
  });
  const body = Object.entries(turnover).map(([base, quoteVolume]) => {
    const [lowPrice, highPrice] = base === 'NEWPEG' ? ['0.9991', '1.0004'] : ['48', '52'];
    return {
      symbol: `${base}USDT`,
      lowPrice,
      highPrice,
      lastPrice: highPrice,
      bidPrice: lowPrice,
      bidQty: '1',
      volume: '1',
      quoteVolume: String(quoteVolume),
    };
  });
  venue.failNext({ match: /ticker\/24hr/, status: 200, body });
  const { folder, markets } = (await run('download', '--top', '3', ...TWO_DAYS, '--json')).json();
  expect(markets.map(({ symbol }) => symbol)).toEqual(['ETH/USDT', 'JUP/USDT', 'BTC/USDT']);
  expect(folder).toBe(join('data', 'markets', 'top3-binance-spot-1h'));
});

test('OKX’s perpetuals are ranked by value, although it counts contracts', async () => {
  const { venue } = await setUp({ id: 'okx', market: 'perpetual' });
  const ticker = (base, last, vol24h) => ({ instType: 'SWAP', instId: `${base}-USDT-SWAP`, last, vol24h });
  const data = [ticker('ETH', '3000', '500'), ticker('BTC', '60000', '400')];
  venue.failNext({ match: /tickers/, status: 200, body: { code: '0', msg: '', data } });
  expect(await mostTraded({ ...venue.settings, market: 'perpetual', mode: 'paper' }, 'USDT', 5)).toEqual([
    'BTC/USDT',
    'ETH/USDT',
  ]);
});
