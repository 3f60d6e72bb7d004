import { expect, test } from 'vitest';
import { pushKelly } from '../../src/domain/account/kelly-window.js';
import { drawdownPct } from '../../src/domain/account/ledger.js';
import { entryBlock } from '../../src/domain/account/protections.js';
import { DAY_MS, HOUR_MS } from '../../src/domain/time.js';
import { closePositions } from '../../src/steps/trading/close-positions.js';
import { pause, pauseForChange, resume } from '../../src/steps/trading/pause.js';
import { readStatus } from '../../src/steps/trading/status.js';
import { BTC, paperTrader, START } from './trader.js';

const ETH = 'ETH/USDT';
const SHANGHAI_MIDNIGHT = Date.UTC(2025, 6, 11, 16);

/** No costs, and 75 coins an entry. */
const plain = (more = {}) =>
  paperTrader({ risk: { profile: 'table' }, ...more, exchange: { feeBps: 0, ...more.exchange } });

/** What would hold an entry back on a symbol that has no cooldown of its own. */
const blockOf = async (t) => entryBlock(await t.reconcile(ETH), ETH, t.clock.time)?.code;

async function tradeTo(t, price) {
  t.market.price = 100;
  expect((await t.enter()).kind).toBe('enter');
  t.market.price = price;
  await t.reconcile();
}

test('a 5% daily loss locks entries until midnight in the schedule zone, and alerts once', async () => {
  const t = plain();
  await tradeTo(t, 93);
  expect((await t.account()).locks).toMatchObject([
    { code: 'daily_loss', until: SHANGHAI_MIDNIGHT, numbers: { lossPct: 5.25 } },
  ]);
  t.clock.time = SHANGHAI_MIDNIGHT - 1;
  expect(await blockOf(t)).toBe('daily_loss');
  t.clock.time = SHANGHAI_MIDNIGHT;
  expect((await readStatus(t.context)).today).toBe('0');
  expect(await blockOf(t)).toBeUndefined();
  expect(t.alerts()).toEqual(['protection_lock']);
});

test('a loss that is first seen after midnight counts against the new day', async () => {
  const t = plain();
  await t.enter();
  t.clock.time = SHANGHAI_MIDNIGHT + HOUR_MS;
  t.market.price = 93;
  expect((await t.reconcile()).locks).toMatchObject([{ code: 'daily_loss', until: SHANGHAI_MIDNIGHT + DAY_MS }]);
});

test('four losing stop-outs in a row lock for 24 hours, and the count then starts again', async () => {
  const t = plain();
  for (const price of [97, 97, 97, 112, 97, 97, 97, 97]) {
    t.clock.time += DAY_MS;
    await tradeTo(t, price);
  }
  t.clock.time += DAY_MS - 1;
  expect(await blockOf(t)).toBe('stop_streak');
  t.clock.time += 1;
  await tradeTo(t, 97);
  expect(await t.account()).toMatchObject({ locks: [], stopStreak: 1 });
});

test('alternating BUY and SELL meet a cooldown of two candles', async () => {
  const t = plain({ exchange: { market: 'perpetual' } });
  await t.enter();
  await t.exit();
  t.clock.time = START + 2 * HOUR_MS - 1;
  expect((await t.enter({ side: 'short' })).code).toBe('cooldown');
  t.clock.time += 1;
  expect((await t.enter({ side: 'short' })).kind).toBe('enter');
});

async function fallFromPeak(t) {
  await t.enter({ target: 200 });
  for (const price of [140, 114]) {
    t.market.price = price;
    await t.reconcile();
  }
}

test('a 15% drawdown, open positions included, locks for 7 days and then resets the peak', async () => {
  const t = plain();
  await fallFromPeak(t);
  // From 13,000 to 11,050.
  expect(drawdownPct(await t.account(), t.settings)).toBe(15);
  await resume(t.context);
  t.clock.time += 7 * DAY_MS - 1;
  expect(await blockOf(t)).toBe('drawdown');
  t.clock.time += 1;
  expect(await blockOf(t)).toBeUndefined();
  expect(drawdownPct(await t.account(), t.settings)).toBe(0);
});

test('when live, the drawdown lock waits for resume', async () => {
  const t = plain({ capital: 10_000, exchange: { mode: 'live' } });
  await fallFromPeak(t);
  t.clock.time += 100 * DAY_MS;
  expect(await blockOf(t)).toBe('drawdown');
  await resume(t.context);
  expect(await blockOf(t)).toBeUndefined();
});

test('lowering the capital is no loss', async () => {
  const t = plain();
  await tradeTo(t, 101);
  t.context.settings = { ...t.settings, capital: 5000 };
  expect(await blockOf(t)).toBeUndefined();
});

test.for([
  ['stop', 97],
  ['target', 112],
])('a pause does not block a %s', async ([exitReason, price]) => {
  const t = plain();
  await t.enter();
  await pause(t.context);
  t.market.price = price;
  await t.reconcile();
  expect(await t.trades()).toMatchObject([{ exitReason }]);
});

test('closing all pauses, reaches a symbol that is no longer configured, and survives one that fails', async () => {
  const t = plain({ symbols: [BTC, ETH] });
  await t.enter();
  await t.enter({ symbol: ETH });
  t.context.settings = { ...t.settings, symbols: [BTC] };
  t.exchange.lookup = (order) => (order.symbol === BTC ? Promise.reject(new Error('broken')) : t.paper.lookup(order));
  expect(await closePositions(t.context, { all: true })).toMatchObject({
    paused: true,
    results: [
      { symbol: BTC, trade: null, error: 'broken' },
      { symbol: ETH, trade: { exitReason: 'close' }, error: null },
    ],
  });
  t.exchange.lookup = t.paper.lookup;
  expect((await t.reconcile()).positions).toEqual({});
});

test('a trade pushed to Kelly twice counts once', () => {
  const once = pushKelly({ kelly: [] }, { id: 'a', r: 1 });
  expect(pushKelly(once, { id: 'a', r: 1 })).toBe(once);
});

test("blocks entries during a deploy, which then lifts its own pause and never a person's", async () => {
  const { context } = plain();
  const block = (account) => entryBlock(account, 'BTC/USDT', context.clock.now())?.code;
  expect(block(await pauseForChange(context.store, true))).toBe('paused');
  expect(block(await pauseForChange(context.store, false))).toBeUndefined();

  await pauseForChange(context.store, true);
  await pause(context);
  expect(block(await pauseForChange(context.store, false))).toBe('paused');
  expect(block(await resume(context))).toBeUndefined();
});
