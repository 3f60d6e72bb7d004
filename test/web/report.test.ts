import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import fc from 'fast-check';
import { beforeAll, expect, test } from 'vitest';
import { parseSettings } from '../../src/config/parse-settings.js';
import { DAY_MS } from '../../src/domain/time.js';
import { fromColumns, toColumns } from '../../src/web/columns.js';
import { equityCurve } from '../../src/web/equity-curve.js';
import { writeReport } from '../../src/web/report.js';
import { debateBlocks } from '../../src/web/report-blocks.js';
import { scratch } from '../support/cli.js';
import { tradedAccount } from './traded-account.js';

function valuesIn(html, kind) {
  const blocks = html.matchAll(new RegExp(`data-kind="${kind}"[^>]*>([^<]*)`, 'g'));
  return [...blocks].flatMap(([, packed]) => fromColumns(JSON.parse(gunzipSync(Buffer.from(packed, 'base64')))));
}

let account;
beforeAll(async () => {
  account = await tradedAccount(130);
});

test('columns give back any JSON', () => {
  const roundTrip = (values) => {
    expect(JSON.stringify(fromColumns(JSON.parse(JSON.stringify(toColumns(values)))))).toBe(JSON.stringify(values));
  };
  fc.assert(fc.property(fc.array(fc.jsonValue()), roundTrip), { seed: 7 });
  roundTrip([JSON.parse('{"__proto__": {"a": 1}, "constructor": []}')]);
});

test('a report holds every decision as it was stored, and candles of their period alone', async () => {
  const file = join(scratch(), 'new folder', 'report.html');
  await writeReport(file, { title: 'A run', core: account.context, markets: account.markets });
  const html = readFileSync(file, 'utf8');

  expect(valuesIn(html, 'debates').sort((a, b) => a.asOf - b.asOf)).toEqual(
    JSON.parse(JSON.stringify(account.decisions)),
  );
  const [{ timeframe, candles }] = valuesIn(html, 'chart');
  expect(timeframe).toBe('4h');
  expect(candles[0].time).toBe(account.decisions[0].asOf - 20 * DAY_MS);
  expect(candles.at(-1).time).toBeLessThanOrEqual(account.context.clock.now());
  expect(valuesIn(html, 'equity')).toHaveLength(131);
  expect(html).not.toMatch(/<(script|link)[^>]+(src|href)="(?!data:)/);
});

test('a report that cannot be written says so and leaves nothing behind', async () => {
  const folder = scratch();
  const input = { title: 'A run', core: account.context, markets: account.markets };
  await writeReport(join(folder, 'taken.html', 'a.html'), input);
  await expect(writeReport(join(folder, 'taken.html'), input)).rejects.toThrow(/Cannot write the report to .*taken/);
  expect(readdirSync(folder)).toEqual(['taken.html']);
});

test('where wordy debates do not fit, the trades and the newest holds stay', () => {
  const wordy = (id) => createHash('shake256', { outputLength: 3000 }).update(id).digest('hex');
  const newestFirst = account.decisions.map((decision) => ({ ...decision, error: wordy(decision.id) })).reverse();
  const { blocks, leftOut } = debateBlocks(newestFirst, [], 2_000_000);
  const kept = valuesIn(blocks.join(''), 'debates').map(({ id }) => id);
  const ids = (holds) => newestFirst.filter(({ action }) => (action.kind === 'hold') === holds).map(({ id }) => id);

  expect(blocks.join('').length).toBeLessThan(2_000_000);
  expect(leftOut.debates).toBeGreaterThan(0);
  expect(kept).toEqual([...ids(false), ...ids(true).slice(0, -leftOut.debates)]);
});

test('buy and hold takes in a late symbol, and sells one that was dropped', () => {
  const mark = (day, symbol, price, profit) => ({ time: day * DAY_MS, symbol: `${symbol}/USDT`, price, profit });
  const marks = [
    mark(0, 'A', 10, 0),
    mark(1, 'A', 12, 5),
    mark(1, 'B', 200, 5),
    mark(2, 'B', 100, -20),
    mark(3, 'A', 24, 0),
  ];
  const settings = parseSettings({ symbols: ['A/USDT'], capital: 1000, exchange: { feeBps: 0, slippageBps: 0 } });
  expect(equityCurve(marks, settings).map(({ equity, buyAndHold }) => [equity, buyAndHold])).toEqual([
    [1000, 1000],
    [1005, 1200],
    [980, 900],
    [1000, 1800],
  ]);
});
