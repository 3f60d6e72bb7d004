import { expect, test } from 'vitest';
import { createReplayFeeds } from '../../src/adapters/replay/replay-feeds.js';
import { parseSettings } from '../../src/config/parse-settings.js';
import { HOUR_MS } from '../../src/domain/time.js';

const NOW = Date.UTC(2025, 5, 1);

/** Each item is a title and its age in hours. */
function read(items, symbol = 'BTC/USDT') {
  const headlines = items.map(([title, hours = 1]) => ({ time: NOW - hours * HOUR_MS, title, source: 'wire' }));
  const history = { series: {}, headlines: headlines.sort((a, b) => a.time - b.time) };
  return createReplayFeeds(new Map([[symbol, history]]), parseSettings({}).feeds.maxHeadlines).read(symbol, NOW);
}
const titles = async (...args) => (await read(...args)).headlines.map(({ title }) => title);

test('news from after the decision, or over a day before it, is left out', async () => {
  const items = [
    ['Bitcoin tomorrow', -0.001],
    ['Bitcoin now', 0],
    ['Bitcoin yesterday', 24],
  ];
  expect(await titles(items)).toEqual(['Bitcoin now']);
});

test('events about the coin come first, and other coins and adverts not at all', async () => {
  const items = [
    ['Fed holds rates', 1],
    ['A long look at BTC', 2],
    ['Bridge hacked for 900 bitcoin', 5],
    ['Solana wins SEC case', 1],
    ['Bitcoin Cash doubles', 1],
    ['Best crypto presale as Bitcoin soars', 1],
  ];
  expect(await titles(items)).toEqual(['Bridge hacked for 900 bitcoin', 'A long look at BTC', 'Fed holds rates']);
});

test('a ticker that is also a word counts only in capitals', async () => {
  expect(await titles([['Stocks near a high'], ['NEAR ships sharding']], 'NEAR/USDT')).toEqual(['NEAR ships sharding']);
});

test('copies count once, and a retelling is not listed twice', async () => {
  const { facts, headlines } = await read([
    ['Bitcoin&#039;s miners sell their reserves', 3],
    ['BITCOIN’S MINERS SELL THEIR RESERVES!', 2],
    ['Bitcoin miners sell their reserves again', 4],
  ]);
  expect(facts.news_count_24h).toBe(2);
  expect(headlines.map(({ title }) => title)).toEqual(["Bitcoin's miners sell their reserves"]);
});

test('opposite stories in the same words are both kept', async () => {
  expect(
    await titles([['SEC approves the spot Bitcoin fund plan'], ['SEC rejects the spot Bitcoin fund plan']]),
  ).toHaveLength(2);
});

test.each([
  ['Bitcoin surges to a record high', 1],
  ['Bitcoin plunges after exchange hack', -1],
  ['Bitcoin fails to rally', 0],
  ['Bitcoin conference opens', 0],
  ['比特币暴跌', -1],
  ['比特币突破新高', 1],
])('the tone of "%s" is %d', async (title, tone) => {
  expect((await read([[title]])).facts.news_tone).toBe(tone);
});

test('500 long headlines become ten short lines with no control codes', async () => {
  const items = Array.from({ length: 500 }, (_, i) => [`BTC a${i}a b${i}b\n\u001b[2J\u202e&#10; ${'x'.repeat(2000)}`]);
  const { facts, headlines } = await read(items);
  expect(facts.news_count_24h).toBe(500);
  expect(headlines).toHaveLength(10);
  for (const { title } of headlines) expect(title).toMatch(/^[ -~]{159}…$/);
});

test('a silent feed gives no count, and a day without relevant news counts zero', async () => {
  expect(await read([])).toMatchObject({ missing: { news: 'no recent data' } });
  expect((await read([])).facts).toEqual({});
  expect((await read([['Local cat elected mayor']])).facts).toEqual({ news_count_24h: 0 });
});
