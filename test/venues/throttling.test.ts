import { describe, test } from 'vitest';
import { ThrottledError } from '../../src/domain/errors.js';
import { HOUR_MS } from '../../src/domain/time.js';
import { NOW, openAccount, SYMBOL } from '../support/venues/account.js';
import { AMENDING, PLACING, VENUE_MARKETS } from '../support/venues/venue.js';

const COINS = Object.fromEntries(Array.from({ length: 50 }, (_, index) => [`C${index}X`, 3000 + index]));
const SYMBOLS = Object.keys(COINS).map((coin) => `${coin}/USDT`);

const failureOf = (promise) =>
  promise.then(
    () => undefined,
    (error) => error,
  );

/** An account whose list of markets and clock have been read. */
async function warm(context, options) {
  const account = await openAccount(context, options);
  await account.send('buy', '0.5');
  account.venue.requests.length = 0;
  return account;
}

describe.concurrent.for(VENUE_MARKETS)('throttling on $id $market', (options) => {
  test('a throttled order is no rejection, and nothing is sent until the time has come', async (context) => {
    const { venue, send, clock, exchange, market } = await warm(context, options);
    const stop = async () => (await send('sell', '0.4', { stopPrice: '58000' })).result;
    venue.throttle(20);
    context.expect(await stop()).toMatchObject({ outcome: 'throttled', retryAt: NOW + 20_000 });
    clock.time += 10_000;
    context.expect(await stop()).toMatchObject({ outcome: 'throttled', retryAt: NOW + 20_000 });
    for (const query of [() => exchange.holding(SYMBOL, true), () => market.quote(SYMBOL)]) {
      const error = await failureOf(query());
      context.expect(error).toBeInstanceOf(ThrottledError);
      context.expect(error).toMatchObject({
        retryAt: NOW + 20_000,
        message: `${options.id} is limiting requests (HTTP 429). Try again in 10 s.`,
      });
    }
    context.expect([venue.requests.length, clock.time]).toEqual([1, NOW + 10_000]);
    clock.time += 10_000;
    context.expect(await stop()).toEqual({ outcome: 'accepted' });
  });

  test('queries sit out a short pause together, and give up on one that is renewed', async (context) => {
    const { venue, clock, exchange, market } = await warm(context, options);
    venue.throttle(5);
    const [held, quote] = await Promise.all([exchange.holding(SYMBOL), market.quote(SYMBOL)]);
    context.expect([Math.ceil(held), quote.bid, clock.time]).toEqual([1, 60_000, NOW + 5000]);
    context.expect(venue.requests.filter(({ throttled }) => throttled).length).toBeLessThanOrEqual(2);

    venue.failNext({ status: 429, headers: { 'retry-after': '2' }, times: 99 });
    context.expect(await failureOf(exchange.holding(SYMBOL))).toMatchObject({ retryAt: NOW + 11_000 });
  });

  test('fifty symbols that ask at once stay within the limits, and each gets its own answer', async (context) => {
    const { venue, exchange, market, clock } = await warm(context, { ...options, coins: COINS, rateLimits: true });
    venue.book.balances.USDT = '10000000';
    const spot = options.market === 'spot';
    for (const [index, base] of Object.keys(COINS).entries()) {
      venue.book.feeCoin = 'USDT';
      venue.byHand.trade('buy', index + 1, base);
      venue.byHand.stop(2000 + index, { base });
      if (!spot) venue.book.settleFunding(base, 0.001);
    }
    const answers = await Promise.all(
      SYMBOLS.map(async (symbol) => {
        const [held, { bid }, [stop, ...others], funding] = await Promise.all([
          exchange.holding(symbol),
          market.quote(symbol),
          exchange.openOrders(symbol),
          exchange.funding(symbol, NOW - 1),
          exchange.freeQuote(symbol),
        ]);
        const { stopPrice } = await exchange.lookup(stop);
        return { held, bid, stopPrice, others, funding: funding.map(({ amount }) => Number(amount)) };
      }),
    );
    context.expect(answers).toEqual(
      SYMBOLS.map((_, index) => ({
        held: String(index + 1),
        bid: 3000 + index,
        stopPrice: String(2000 + index),
        others: [],
        funding: spot ? [] : [(-(index + 1) * (3000 + index)) / 1000],
      })),
    );
    context.expect(venue.requests.filter(({ throttled }) => throttled)).toEqual([]);
    const dear = /ticker|depth|v3\/(account|balance|positionRisk)|income|api\/v5\/(account|trade)/;
    context.expect(venue.requests.filter(({ route }) => dear.test(route)).length).toBeLessThan(15);
    context.expect(clock.time - NOW).toBeLessThan(5000);
  });

  test('a read that is under way does not answer a later call', async (context) => {
    const { venue, exchange } = await warm(context, options);
    const later = new Promise((resolve) => {
      venue.afterAnswer = () => {
        venue.afterAnswer = undefined;
        venue.book.feeCoin = 'USDT';
        venue.byHand.trade('buy', '2', 'ETH');
        resolve(exchange.holding('ETH/USDT'));
      };
    });
    context.expect([await exchange.holding('ETH/USDT'), await later]).toEqual(['0', '2']);
  });
});

describe.concurrent('each venue’s own way to say it', () => {
  const okx = (code) => ({ status: 429, body: { code, msg: 'Too Many Requests', data: [] } });
  const bybit = (retCode) => ({ status: 200, body: { retCode, retMsg: 'Too many', result: {} } });
  const reset = { timenow: '1700000000000', 'x-bapi-limit-reset-timestamp': '1700000000700' };
  const dated = { date: 'Wed, 21 Oct 2015 07:28:00 GMT', 'retry-after': 'Wed, 21 Oct 2015 07:28:45 GMT' };

  test.for([
    [
      'binance',
      'a ban',
      { status: 418, headers: { 'retry-after': '7200' }, body: { code: -1003, msg: '' } },
      7200,
      true,
    ],
    ['binance', 'a ban with no time', { status: 418, body: '' }, 120, true],
    ['binance', 'its firewall', { status: 403, body: '<html>Request blocked</html>' }, 60, true],
    ['binance', 'a date', { status: 429, headers: dated, body: '' }, 45, true],
    ['binance', 'too many orders', { refuse: 'order_rate' }, 10, false],
    ['okx', '50011', okx('50011'), 2, false],
    ['okx', '50061', { body: { code: '1', msg: '', data: [{ sCode: '50061', sMsg: 'Limit' }] } }, 2, false],
    ['bybit', '10006', { ...bybit(10006), headers: reset }, 0.7, false],
    ['bybit', '170005', bybit(170005), 1, false],
    ['bybit', 'a ban', { status: 403, body: 'access too frequent' }, 600, true],
  ])('%s: %s', async ([id, , reply, seconds, coversQueries], context) => {
    const { venue, send, exchange, clock } = await warm(context, { id });
    venue.failNext({ match: PLACING, ...reply });
    for (const _ of ['answered', 'withheld']) {
      const { result } = await send('sell', '0.1', { reduceOnly: true });
      context.expect(result).toMatchObject({ outcome: 'throttled', retryAt: NOW + seconds * 1000 });
    }
    context.expect(venue.requests).toHaveLength(1);
    context.expect((await failureOf(exchange.holding(SYMBOL))) instanceof ThrottledError).toBe(coversQueries);
    context.expect(clock.time).toBe(NOW);
  });

  test('an amendment is throttled like an order', async (context) => {
    const { venue, send, exchange } = await warm(context, { id: 'okx' });
    const stop = await send('sell', '0.4', { stopPrice: '58000' });
    venue.throttle(3, { match: AMENDING });
    context
      .expect(await exchange.amend({ ...stop, stopPrice: '59000' }, NOW))
      .toMatchObject({ outcome: 'throttled', retryAt: NOW + 3000 });
  });

  test('a server’s error with Retry-After still leaves an order unresolved', async (context) => {
    const { venue, send } = await warm(context);
    venue.failNext({ status: 503, headers: { 'retry-after': '5' }, body: { code: -1003, msg: '' }, handled: true });
    context.expect((await send('buy', '0.1')).result.outcome).toBe('unresolved');
  });
});

describe.concurrent('pacing', () => {
  const bybit = { id: 'bybit', market: 'perpetual', rateLimits: true };

  test('stops go ahead of queued entries, in the room that those left', async (context) => {
    const { venue, send, clock } = await warm(context, bybit);
    clock.time += 1000;
    const entries = Array.from({ length: 20 }, () => send('buy', '0.001'));
    await entries[0];
    const stops = Array.from({ length: 6 }, () => send('sell', '0.01', { stopPrice: '58000' }));
    for (const { result } of await Promise.all([...entries, ...stops])) context.expect(result.outcome).toBe('accepted');
    const seconds = (side) =>
      venue.requests.filter(({ params }) => params.side === side).map(({ time }) => (time - NOW) / 1000);
    context.expect(seconds('Sell')).toEqual([1, 1, 1, 2, 2, 2]);
    context.expect(seconds('Buy').filter((second) => second === 1)).toHaveLength(7);
  });

  test('an order whose turn would come too late is throttled, not expired', async (context) => {
    const { send, clock } = await warm(context, { rateLimits: true });
    const orders = Array.from({ length: 50 }, () => send('sell', '0.001', { stopPrice: '58000' }));
    const results = (await Promise.all(orders)).map(({ result }) => result);
    context
      .expect(results.filter(({ outcome }) => outcome !== 'accepted'))
      .toMatchObject([{ outcome: 'throttled', retryAt: NOW + 10_000 }]);
    context.expect(clock.time).toBe(NOW);
  });

  test('weight that another process has spent holds back ordinary queries, and no urgent one', async (context) => {
    const { venue, exchange, clock } = await warm(context, { rateLimits: true });
    venue.limits.spend('spot weight', 5000, 30_000);
    await exchange.holding(SYMBOL);
    await exchange.holding(SYMBOL, true);
    context.expect(clock.time).toBe(NOW);
    await exchange.holding(SYMBOL);
    context.expect(clock.time, 'the next whole minute').toBe(Date.UTC(2025, 6, 11, 8, 8));
  });

  test('a clock that is set back an hour does not lengthen a pause', async (context) => {
    const { venue, send, clock } = await warm(context);
    venue.failNext({ status: 429, headers: { 'retry-after': '20' } });
    await send('buy', '0.1');
    clock.time -= HOUR_MS;
    context
      .expect((await send('buy', '0.1')).result)
      .toMatchObject({ outcome: 'throttled', retryAt: clock.time + 20_000 });
  });
});
