import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { ReplyLog } from '../../src/adapters/ccxt/reply-log.js';
import { parseSettings } from '../../src/config/parse-settings.js';
import { ASSUMPTIONS } from '../../src/domain/rehearsal/assumptions.js';
import { smallestTrade } from '../../src/domain/rehearsal/smallest-trade.js';
import { SYMBOL } from '../support/venues/account.js';
import { AMENDING, PLACING, VENUE_MARKETS } from '../support/venues/venue.js';
import { demoAccount, statuses } from './rehearsal.js';

const LOOKUP = /^GET \S+\/(order|algoOrder|order-algo|order\/realtime|order\/history)$/;
const CANCELLING = /^DELETE|\/cancel(-|$)/;
const ORDERS = {
  'binance spot': ['buy filled', 'sell cancelled', 'sell cancelled', 'sell cancelled', 'sell filled'],
  'binance perpetual': ['buy filled', 'sell cancelled', 'sell cancelled', 'sell filled'],
};

describe.concurrent.for(VENUE_MARKETS)('a rehearsal on $id $market', (options) => {
  const { id, market } = options;

  test('enters, stops, moves and exits as the core does, and leaves nothing', async (context) => {
    const t = await demoAccount(context, options);
    const result = await t.rehearse();
    expect(result.checks.filter(({ status }) => status !== 'ok')).toEqual([]);
    expect([result.ok, result.left, t.isClean(), result.dust]).toEqual([true, [], true, t.gained().toFixed()]);
    expect(t.book.orders.map(({ side, status }) => `${side} ${status}`)).toEqual(
      ORDERS[`${id} ${market}`] ?? ['buy filled', 'sell cancelled', 'sell filled'],
    );
    expect(t.book.orders.findLast(({ stopPrice }) => stopPrice).stopPrice).toBe('57600');
    const changes = t.venue.requests.flatMap(({ route }) =>
      /cancelReplace/.test(route)
        ? 'replace'
        : PLACING.test(route)
          ? 'place'
          : AMENDING.test(route)
            ? 'amend'
            : CANCELLING.test(route)
              ? 'cancel'
              : [],
    );
    const ways = {
      spot: id === 'binance' ? 'cancel place replace replace' : 'amend cancel place',
      perpetual: id === 'binance' ? 'place cancel place cancel' : 'amend place cancel',
    };
    expect(changes.join(' ')).toBe(`place place ${ways[market]}`);
  });

  test('sells back the entry when no lookup ever finds it', async (context) => {
    const t = await demoAccount(context, options);
    t.book.lag.lookups = Infinity;
    t.book.lag.fills = Infinity;
    t.venue.failNext({ match: PLACING, handled: true, drop: true });
    const result = await t.rehearse();
    expect([statuses(result), t.isClean()]).toMatchObject([{ Entry: 'fail', 'Clean-up': 'ok' }, true]);
  });

  test('cleans up when lookups turn unreadable once the stop rests', async (context) => {
    const t = await demoAccount(context, options);
    const onCheck = ({ name }) =>
      name === 'Stop' &&
      t.venue.failNext({
        match: id === 'bybit' ? /order\/history|execution/ : LOOKUP,
        times: Infinity,
        body: '<html>',
      });
    const result = await t.rehearse({ onCheck });
    expect([result.ok, result.left, t.isClean()]).toEqual([false, [], true]);
  });

  test('sells nothing more when its stop triggers', async (context) => {
    const t = await demoAccount(context, options);
    const result = await t.rehearse({ onCheck: ({ name }) => name === 'Stop' && t.venue.setPrice(50_000) });
    expect([result.ok, result.left, t.isClean()]).toEqual([false, [], true]);
  });

  test('sells only its own share when the user buys meanwhile', async (context) => {
    const t = await demoAccount(context, options);
    const result = await t.rehearse({ onCheck: ({ name }) => name === 'Entry' && t.venue.byHand.trade('buy', '1') });
    expect([result.left, t.book.open('BTC')]).toEqual([[], []]);
    expect(t.gained().round(3, 0).toFixed()).toBe(market === 'spot' ? '0.999' : '1');
  });

  test('waits out throttling', async (context) => {
    const t = await demoAccount(context, options);
    const result = await t.rehearse({ onCheck: ({ name }) => name !== 'Clean-up' && t.venue.throttle(20) });
    expect([result.ok, t.isClean()]).toEqual([true, true]);
  });

  test('names the stop and the coins that it must leave when the key stops working', async (context) => {
    const t = await demoAccount(context, options);
    const result = await t.rehearse({
      onCheck: ({ name }) => name === 'Stop' && t.venue.failNext({ refuse: 'key', times: Infinity }),
    });
    const [{ clientId, quantity }] = t.book.open('BTC');
    expect(result.left).toEqual([
      `The stop ${clientId} for ${quantity.toFixed()} BTC at 57000 may still rest. Cancel it.`,
      `${quantity.toFixed()} BTC that the rehearsal bought on BTC/USDT is still held. Sell it.`,
    ]);
    expect(result.checks.at(-1)).toMatchObject({
      status: 'fail',
      detail: expect.stringContaining('refused the API key'),
    });
  });

  test('refuses a symbol on which Tribunal has an order', async (context) => {
    const t = await demoAccount(context, options);
    t.book.place({ base: 'BTC', clientId: 'trbabcd1234dsm0000000a', side: 'sell', quantity: '1', stopPrice: '50000' });
    await expect(t.rehearse()).rejects.toThrow('Tribunal has the order trbabcd1234dsm0000000a');
    expect(t.venue.requests.filter(({ method }) => method !== 'GET')).toEqual([]);
  });
});

test.for(['binance', 'okx', 'bybit'])('a rehearsal leaves the user’s perpetual on %s alone', async (id, context) => {
  const t = await demoAccount(context, { id, market: 'perpetual' });
  t.venue.byHand.trade('sell', '1');
  await expect(t.rehearse()).rejects.toThrow('a position of -1 BTC');
  expect(t.venue.requests.filter(({ method }) => method !== 'GET')).toEqual([]);
});

test.for(['okx', 'bybit'])(
  'a rehearsal on %s sells nothing while its spot stop cannot be cancelled',
  async (id, context) => {
    const t = await demoAccount(context, { id, market: 'spot' });
    t.venue.failNext({ match: CANCELLING, status: 500, body: '', times: Infinity });
    expect((await t.rehearse()).left).toHaveLength(2);
    expect(t.book.fills.filter(({ side }) => side === 'sell')).toEqual([]);
  },
);

test('a rehearsal sells nothing when the user may have sold its coins', async (context) => {
  const t = await demoAccount(context, { id: 'okx', market: 'spot' });
  const { left } = await t.rehearse({ onCheck: ({ name }) => name === 'Entry' && t.venue.byHand.trade('sell', '1') });
  expect(left).toEqual([expect.stringMatching(/^Up to [\d.]+ BTC may still be held.*held 2 before/)]);
  expect(t.book.orders.map(({ side, status }) => `${side} ${status}`)).toEqual([
    'buy filled',
    'sell filled',
    'sell cancelled',
  ]);
});

test('a rehearsal sells back a partial entry', async (context) => {
  const t = await demoAccount(context, { id: 'binance', market: 'perpetual', price: 100 });
  t.book.nextFillShare = 0.5;
  expect([statuses(await t.rehearse()), t.isClean()]).toMatchObject([{ Entry: 'fail', 'Clean-up': 'ok' }, true]);
  expect(t.book.orders.map(({ side, status }) => `${side} ${status}`)).toEqual(['buy expired', 'sell filled']);
});

describe('an assumption', () => {
  const outcome = ({ assumptions }, words) => assumptions.find(({ text }) => text.includes(words)).status;

  test('is listed as docs/going-live.md words it', () => {
    const [, table] = /## What has never been tried[\s\S]*?\|---\|---\|\n([\s\S]*?)\n\n/.exec(
      readFileSync('docs/going-live.md', 'utf8'),
    );
    const documented = table.split('\n').flatMap((row) => {
      const [, venue, cell] = row.split('|').map((part) => part.trim());
      const sentences = cell.split('. ').map((sentence) => sentence.replace(/(amended): .*|; .*/, '$1'));
      return venue === 'Others' ? [] : sentences.map((text) => `${venue.split(' ')[0].toLowerCase()}: ${text}`);
    });
    const listed = Object.entries(ASSUMPTIONS).flatMap(([venue, all]) => all.map(({ text }) => `${venue}: ${text}`));
    expect(listed).toEqual(documented);
  });

  test('fails when a stop outlives its position on Bybit, and that stop is then cancelled', async (context) => {
    const t = await demoAccount(context, { id: 'bybit', market: 'perpetual' });
    t.book.clearsReduceOnly = false;
    expect([outcome(await t.rehearse(), 'ends with its position'), t.isClean()]).toEqual(['failed', true]);
  });

  test('fails when OKX will not amend a spot stop', async (context) => {
    const t = await demoAccount(context, { id: 'okx', market: 'spot' });
    t.venue.failNext({ match: AMENDING, refuse: 'parameter' });
    expect([outcome(await t.rehearse(), 'can be amended'), t.isClean()]).toEqual(['failed', true]);
  });

  test('fails when the venue answers an unknown stop with another code, and the trade goes on', async (context) => {
    const t = await demoAccount(context, { id: 'okx', market: 'perpetual' });
    t.venue.failNext({ match: /^GET.*order-algo$/, times: 5, refuse: 'parameter' });
    const result = await t.rehearse();
    expect([result.ok, outcome(result, '51603'), statuses(result).Exit]).toEqual([false, 'failed', 'ok']);
  });

  test('is not shown by a venue that is down', async (context) => {
    const t = await demoAccount(context, { id: 'okx', market: 'perpetual' });
    const result = await t.rehearse({ onCheck: () => t.venue.failNext({ status: 503, body: '', times: Infinity }) });
    expect([result.ok, outcome(result, '51603'), t.book.orders]).toEqual([false, 'not_shown', []]);
  });

  test.for([true, false])('about locked coins follows the balance (locks: %s)', async (locks, context) => {
    const t = await demoAccount(context, { id: 'okx', market: 'spot' });
    if (!locks) t.book.locked = () => 0;
    const log = new ReplyLog(SYMBOL);
    const result = await t.rehearse({ lockedCoins: () => log.lockedCoins() });
    await log.close();
    expect(outcome(result, 'locks its coins')).toBe(locks ? 'held' : 'failed');
  });
});

test.for([
  // 5 / 57,000 is 0.0000877, so 0.00009 must be left after the fee.
  ['spot', { quantityStep: '0.00001', minQuantity: '0.00001', minNotional: '5' }, '0.0001'],
  ['spot', { quantityStep: '0.00000001', minQuantity: '0.00001', minNotional: '0' }, '0.00008817'],
  ['perpetual', { quantityStep: '0.001', minQuantity: '0.001', minNotional: '100' }, '0.002'],
  ['perpetual', { quantityStep: '0.0001', minQuantity: '0.0001', minNotional: '0' }, '0.0001'],
])('the smallest %s trade under %o is %s', ([market, rules, quantity]) => {
  const { exchange } = parseSettings({ exchange: { market } });
  expect(smallestTrade(SYMBOL, { ...rules, priceStep: '0.1' }, 60_000, exchange)).toEqual({
    quantity,
    stop: '57000',
    movedStop: '57600',
  });
});
