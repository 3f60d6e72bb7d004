import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { readBasket } from '../../src/adapters/files/basket-folder.js';
import { readMarketName } from '../../src/adapters/files/market-name.js';
import { scratch } from '../support/cli.js';

const CANDLES = 'time,open,high,low,close\n2024-01-01 00:00,1,2,1,2\n2024-01-01 04:00,2,3,2,3\n';

/** A name alone stands for a file of candles. */
async function read(files, named = [], symbols = ['BTC/USDT']) {
  const folder = scratch();
  for (const [name, text = CANDLES] of files.map((file) => [file].flat())) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  const { markets, warnings } = await readBasket(folder, named, { symbols, timeframe: '4h' });
  return {
    files: Object.fromEntries([...markets].map(([symbol, { path }]) => [symbol, path.slice(folder.length + 1)])),
    warnings,
  };
}

it.each([
  ['BTCUSDT.csv', 'BTC', 'USDT'],
  ['BTC_USDT-4h.json.gz', 'BTC', 'USDT'],
  ['SOL_USDT_USDT-1h-futures.json', 'SOL', 'USDT'],
  ['btc', 'BTC', undefined],
  ['eth/candles.csv', 'ETH', undefined],
  ['Binance_ETHUSDT_1h.csv', 'ETH', 'USDT'],
  ['BINANCE_LINKUSDT.P, 240.csv', 'LINK', 'USDT'],
  ['BTC-USD.csv', 'BTC', 'USD'],
  ['DOTUSD_60.csv', 'DOT', 'USD'],
  ['BTCTUSD.csv', 'BTC', 'TUSD'],
  ['BNBUSD.csv', 'BNB', 'USD'],
  ['ETHBTC.csv', 'ETH', 'BTC'],
  ['WBTC.csv', 'WBTC', undefined],
  ['steth.csv', 'STETH', undefined],
  ['1000PEPEUSDT.csv', '1000PEPE', 'USDT'],
  ['1INCH_USDT-1d.json', '1INCH', 'USDT'],
  ['SUSDT.csv', 'S', 'USDT'],
  ['Copy of ADAUSDT (1).csv', 'ADA', 'USDT'],
  ['Bitcoin Cash Historical Data.csv', 'BCH', undefined],
])('reads the name %s', (name, base, quote) => {
  expect(readMarketName(name, 'USDT')).toMatchObject({ base, quote });
});

it('takes files and market folders, and names what it leaves out', async () => {
  const strays = [['README.md', '# Mine'], ['results.csv', 'a,b\n1,2\n'], 'old/BTCUSDT.csv', ['.DS_Store', 'x']];
  expect(await read(['BTCUSDT.csv', 'eth/candles.csv', 'ETHBTC.csv', ...strays])).toEqual({
    files: { 'BTC/USDT': 'BTCUSDT.csv', 'ETH/USDT': 'eth' },
    warnings: [
      'Left out results.csv, which holds no candles.',
      'Left out ETHBTC.csv: the symbols share one ledger, which is in USDT.',
      "Left out README.md and old: not a symbol's candle file or market folder.",
    ],
  });
});

it("picks one timeframe a symbol from freqtrade's folder, and no mark prices", async () => {
  const names = ['BTC_USDT-1d', 'BTC_USDT-1h', 'BTC_USDT-5m', 'ETH_USDT-4h', 'ETH_USDT-1h', 'ETH_USDT-4h-mark'];
  const { files, warnings } = await read(names.map((name) => `${name}.csv`));
  expect(files).toEqual({ 'BTC/USDT': 'BTC_USDT-1h.csv', 'ETH/USDT': 'ETH_USDT-4h.csv' });
  expect(warnings[0]).toContain('BTC_USDT-1d.csv, BTC_USDT-5m.csv and ETH_USDT-1h.csv');
});

it("keeps the settings' currency if the folder has it, and else the commonest", async () => {
  const files = ['BTCUSDC.csv', 'ETHUSDC.csv', 'BTCEUR.csv', 'sol.csv'];
  expect(Object.keys((await read(files)).files)).toEqual(['BTC/USDC', 'ETH/USDC', 'SOL/USDC']);
  expect(Object.keys((await read(files, [], ['BTC/EUR'])).files)).toEqual(['BTC/EUR', 'SOL/EUR']);
});

it("goes by a download's record, and names one that did not finish", async () => {
  const record = (symbol) => JSON.stringify({ format: 1, exchange: 'okx', market: 'spot', symbol, timeframe: '4h' });
  const { files, warnings } = await read([
    'a/candles.csv',
    ['a/source.json', record('XRP/USDT')],
    ['b/source.json', record('OP/USDT')],
  ]);
  expect(files).toEqual({ 'XRP/USDT': 'a' });
  expect(warnings).toEqual([expect.stringContaining('OP/USDT, whose download did not finish')]);
});

it.each([
  [['BTCUSDT.csv', 'btc/candles.csv'], [], /BTCUSDT.csv and btc are both BTC\/USDT/],
  [['BTCUSDT-1h-2024-01.csv', 'BTCUSDT-1h-2024-02.csv'], [], /both BTC\/USDT.*parts of one history/],
  [['BTCUSDT.csv', ['OPUSDT.csv', `${CANDLES}2024-01-01 08:00,9,3,2,3\n`]], [], /OPUSDT.csv.*impossible/],
  [['BTCUSDT.csv', ['op.csv', `${CANDLES}2024-01-01 08:00,9,3,2,3\n`]], [], /op.csv.*impossible/],
  [['BTC_USDT-4h.feather'], [], /is a binary table. Export it/],
  [[['notes.md', '']], [], /no candle file or market folder named after a symbol/],
  [['BTCUSDT.csv'], ['SOL/USDT'], /has no candles of SOL\/USDT. It holds BTC\/USDT/],
])('refuses %j', async (files, named, message) => {
  await expect(read(files, named)).rejects.toThrow(message);
});
