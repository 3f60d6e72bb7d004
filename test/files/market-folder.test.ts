import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readMarket } from '../../src/adapters/files/market-folder.js';
import { scratch, tribunal } from '../support/cli.js';

const CANDLES =
  'time,open,high,low,close,volume\n2024-03-13,10,12,9,11,5\n2024-03-14,11,13,10,12,6\n2024-03-16,12,14,11,13,7';
const time = (text) => Date.parse(`2024-03-${text}Z`);

function folderOf(files) {
  const folder = scratch();
  for (const [name, text] of Object.entries({ 'candles.csv': CANDLES, ...files })) {
    if (text !== null) writeFileSync(join(folder, name), text);
  }
  return folder;
}

test('each optional file gets the time at which its rows were known', async () => {
  const { series } = await readMarket(
    folderOf({
      'funding.csv': 'timestamp,funding_rate\n1710316800003,-0.0002\n1710288000000,0.01%',
      'Fear-Greed.CSV': 'timestamp;value;classification\n1710288000;81;Extreme Greed',
      'onchain.csv': 'time,AdrActCnt,CapMVRVCur\n2024-03-13,900000,\n2024-03-14,910000,2.5',
      'open_interest.csv': 'timestamp,open_interest_usd\n2024-03-13 00:00,5e9\n2024-03-13 04:00,6e9',
      'dominance.csv': 'Date;BTC Dominance\n13.03.2024;52,5%',
      'stablecoins.csv': 'date,supply_usd\n2024-03-13,1.4e+11',
    }),
  );
  expect(series).toEqual({
    funding: [
      { knownAt: time('13T00:00'), value: 0.0001 },
      { knownAt: time('13T08:00:00.003'), value: -0.0002 },
    ],
    fearGreed: [{ knownAt: time('13T01:00'), value: 81 }],
    activeAddresses: [
      { knownAt: time('14T03:00'), value: 900_000 },
      { knownAt: time('15T03:00'), value: 910_000 },
    ],
    mvrv: [{ knownAt: time('15T03:00'), value: 2.5 }],
    openInterest: [
      { knownAt: time('13T04:00'), value: 5e9 },
      { knownAt: time('13T08:00'), value: 6e9 },
    ],
    dominance: [{ knownAt: time('14T03:00'), value: 52.5 }],
    stablecoins: [{ knownAt: time('14T03:00'), value: 1.4e11 }],
  });
});

test('undated news is left out, and news with a date alone is known when that day ends', async () => {
  const news = 'datetime,headline,source\n,No date,a\n2024-03-13,Some day,b\n2024-03-13T09:30:00,"Up, then ""down""",c';
  const { headlines, notes } = await readMarket(folderOf({ 'news.csv': news }));
  expect(headlines).toEqual([
    { time: time('13T09:30'), title: 'Up, then "down"', source: 'c' },
    { time: time('14T00:00'), title: 'Some day', source: 'b' },
  ]);
  expect(notes).toContain('1 headline without a readable time left out.');
});

test.each([
  [{ 'candles.csv': null }, /has no candles.csv/],
  [{ 'candles.json': '[]' }, /holds both/],
  [{ 'fear_greed.csv': 'date,value\n2024-03-13,810' }, /fear_greed.csv, line 2: value is 810/],
  [{ 'dominance.csv': 'date,btc_dominance\n2024-03-13,0.52' }, /between 1 and 100/],
  [{ 'funding.csv': 'date,price\n2024-03-13,1' }, /funding_rate/],
  [{ 'news.csv': 'datetime,headline\n13 März 2024,Hello' }, /news.csv, line 2: the time/],
  [{ 'candles.csv': CANDLES.split('\n', 2).join('\n') }, /single candle/],
])('a folder with %j is refused', async (files, message) => {
  await expect(readMarket(folderOf(files))).rejects.toThrow(message);
});

test('inspect prints what was read, in UTC whatever the zone of the machine', async () => {
  const run = await tribunal(['inspect', 'candles.csv', '--json'], { cwd: folderOf({}), env: { TZ: 'Asia/Tokyo' } });
  expect(run.json()).toMatchObject({
    candles: 3,
    timeframe: '1d',
    first: { time: '2024-03-13T00:00:00.000Z', open: 10, high: 12, low: 9, close: 11, volume: 5 },
    last: { time: '2024-03-16T00:00:00.000Z', close: 13 },
    gaps: 1,
    repeats: 0,
  });
});

test('inspect fails on an ambiguous date order until it is given', async () => {
  const cwd = folderOf({ 'one.csv': 'date,open,high,low,close\n03/04/2024,10,12,9,11' });
  expect(await tribunal(['inspect', 'one.csv'], { cwd })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('--date-order'),
  });
  expect((await tribunal(['inspect', 'one.csv', '--date-order', 'dmy'], { cwd })).stdout).toContain('2024-04-03 00:00');
});

test('a series that mixes coins is refused', async () => {
  const folder = folderOf({ 'onchain.csv': 'asset,time,AdrActCnt\nbtc,2024-03-13,900\neth,2024-03-13,500' });
  await expect(readMarket(folder)).rejects.toThrow('line 3: the symbol changes from "btc" to "eth"');
});
