import { inspect } from 'node:util';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { describe, test } from 'vitest';
import { createClient } from '../../../src/adapters/ccxt/client.js';
import { ExchangeAccessError, ExchangeError } from '../../../src/domain/errors.js';
import { DAY_MS, MINUTE_MS } from '../../../src/domain/time.js';
import { NOW, openAccount, SYMBOL } from '../../support/venues/account.js';
import { PLACING, VENUE_MARKETS } from '../../support/venues/venue.js';

const okxFailure = (sCode) => ({ body: { code: '1', msg: '', data: [{ sCode, sMsg: 'Order timed out.' }] } });
const bybitFailure = (retCode) => ({ body: { retCode, retMsg: 'Timeout', result: {} } });
/** Answers that look like refusals, though the order may have been made. */
const DISGUISED = {
  binance: [-1006, -1007, -1000, -2010].map((code) => ({ status: 400, body: { code, msg: 'Status unknown.' } })),
  okx: [
    { body: { code: '50004', msg: 'Endpoint request timeout', data: [] } },
    okxFailure('51149'),
    okxFailure('50013'),
  ],
  bybit: [10000, 10016, 170007, 170146].map(bybitFailure),
};

describe.concurrent.for(VENUE_MARKETS)('$id $market', (options) => {
  const spot = options.market === 'spot';
  const placings = (venue) => venue.requests.filter(({ route }) => PLACING.test(route)).length;

  test('a lost, garbled or disguised reply is unresolved, sent once, and found afterwards', async (context) => {
    const { exchange, venue, send } = await openAccount(context, options);
    const refusal = {
      binance: { code: -2019, msg: '' },
      okx: okxFailure('51008').body,
      bybit: bybitFailure(170131).body,
    };
    const losses = [
      { drop: true },
      { status: 502, body: '<html>Bad Gateway</html>' },
      { status: 200, body: '<html>Please wait</html>' },
      { status: 503, body: refusal[options.id] },
      ...DISGUISED[options.id],
    ];
    for (const loss of losses) {
      venue.failNext({ match: PLACING, handled: true, ...loss });
      const order = await send('buy', '0.01');
      context.expect(order.result.outcome, inspect(loss)).toBe('unresolved');
      context.expect(await exchange.lookup(order)).toMatchObject({ status: 'done', filled: '0.01' });
    }
    context.expect(placings(venue)).toBe(losses.length);
  });

  test('a repeated client id is never a rejection, and after a fill only Bybit refuses it', async (context) => {
    const { send } = await openAccount(context, options);
    await send('buy', '0.1', { clientId: 'same' });
    const again = await send('buy', '0.1', { clientId: 'same' });
    context.expect(again.result.outcome).toBe(options.id === 'bybit' ? 'unresolved' : 'accepted');
    const stop = () => send('sell', '0.01', { clientId: 'stop', stopPrice: '58000' });
    await stop();
    context.expect((await stop()).result.outcome).toBe('unresolved');
  });

  test('nothing is signed once the deadline has passed on the way', async (context) => {
    const { venue, send, clock } = await openAccount(context, options);
    const sending = send('buy', '0.1');
    clock.time += 5001;
    context.expect((await sending).result).toMatchObject({ outcome: 'rejected', cause: 'expired' });
    context.expect(placings(venue)).toBe(0);
  });

  test('requests are signed on the venue’s clock, however far off this one is', async (context) => {
    const { send } = await openAccount(context, { ...options, clock: { now: () => NOW + 2 * MINUTE_MS } });
    context.expect((await send('buy', '0.1')).result).toEqual({ outcome: 'accepted' });
  });

  test('a lagging order is not found, and is not final until its fees are known', async (context) => {
    const { exchange, venue, send, clock } = await openAccount(context, options);
    const order = { ...(await send('buy', '0.1')), claimedAt: clock.time };
    venue.book.lag.lookups = options.id === 'bybit' ? 2 : 1;
    context.expect(await exchange.lookup(order)).toBeNull();
    venue.book.lag.fills = 1;
    // An OKX order carries its own fee.
    if (options.id !== 'okx') context.expect(await exchange.lookup(order)).toMatchObject({ status: 'open' });
    context.expect(await exchange.lookup(order)).toMatchObject({ status: 'done', filled: '0.1' });
  });

  test('a part-filled market order is final with what it got, and a fee in BNB is valued in USDT', async (context) => {
    const { exchange, venue, send } = await openAccount(context, { ...options, balances: { BNB: '10' } });
    Object.assign(venue.book, { nextFillShare: 0.4, feeCoin: 'BNB' });
    const order = await send('buy', '0.5');
    const state = { status: 'done', filled: '0.2', cost: '12000', feeQuote: '12', feeBase: '0' };
    context.expect(await exchange.lookup(order)).toMatchObject(state);
    context.expect(venue.book.balances.BNB).toBe('9.98');

    venue.failNext({ match: /kline|candles/, status: 503 });
    context.expect(await exchange.lookup(order)).toMatchObject(state);
  });

  test('a stop that filled weeks ago is read in full, even after the venue restarted', async (context) => {
    const { exchange, venue, send, clock } = await openAccount(context, options);
    await send('buy', '0.5');
    const stop = await send('sell', '0.4', { stopPrice: '58000' });
    clock.time += 10 * DAY_MS;
    venue.setPrice(58_000);
    clock.time += 12 * DAY_MS;
    venue.book.restarted = true;
    context.expect(await exchange.lookup(stop)).toMatchObject({ status: 'done', filled: '0.4', feeQuote: '23.2' });
    const sides = (await exchange.fills(SYMBOL, NOW - 1)).map((fill) => fill.side);
    context.expect(sides).toEqual(['buy', 'buy', 'sell', 'sell']);
  });

  test('a stop that has rested for four months is still found', async (context) => {
    const { exchange, send, clock } = await openAccount(context, options);
    await send('buy', '0.5');
    const stop = await send('sell', '0.4', { stopPrice: '58000' });
    clock.time += 120 * DAY_MS;
    context.expect(await exchange.lookup(stop)).toMatchObject({ status: 'open' });
  });

  test('the user’s own orders and fills are listed, over several pages', async (context) => {
    const { exchange, venue, clock } = await openAccount(context, options);
    const trades = options.id === 'binance' ? 510 : 55;
    for (let count = 0; count < trades; count++) {
      clock.time += 1000;
      venue.book.place({ base: 'BTC', side: 'buy', quantity: '0.002' });
    }
    venue.book.place({ base: 'BTC', side: 'buy', quantity: '0.01', limitPrice: '50000' });
    context.expect(await exchange.fills(SYMBOL, NOW)).toHaveLength(2 * trades);
    context.expect(await exchange.openOrders(SYMBOL)).toMatchObject([{ kind: 'limit' }]);
  });

  test('a query that fails throws, and never answers none or zero', async (context) => {
    const { exchange, venue } = await openAccount(context, options);
    await exchange.holding(SYMBOL);
    const order = { clientId: 'x', symbol: SYMBOL, kind: 'stop' };
    for (const failure of [
      { status: 500, body: '' },
      { status: 200, body: {} },
    ]) {
      const fault = venue.failNext({ times: 99, ...failure });
      const queries = [exchange.holding, exchange.freeQuote, exchange.openOrders].map((query) =>
        query.call(exchange, SYMBOL),
      );
      const results = await Promise.allSettled([...queries, exchange.lookup(order), exchange.fills(SYMBOL, NOW - 1)]);
      for (const { reason } of results) context.expect(reason).toBeInstanceOf(ExchangeError);
      fault.times = 0;
    }
  });

  test('a refused key is final, and no message holds a secret or a signed address', async (context) => {
    const wrong = { EXCHANGE_API_SECRET: 'not-the-secret' };
    const { exchange, venue, send } = await openAccount(context, { ...options, secrets: wrong });
    const refused = await exchange.holding(SYMBOL).catch((error) => error);
    context.expect(refused).toBeInstanceOf(ExchangeAccessError);
    context.expect(refused.message).toMatch(/refused the API key.*EXCHANGE_API_KEY/);
    const { result } = await send('buy', '0.1');
    context.expect(result).toMatchObject({ outcome: 'rejected', cause: 'access' });

    const failures = [refused, result];
    for (const fault of [{ drop: true, times: 4 }, { status: 502 }, { status: 451 }]) {
      venue.failNext(fault);
      failures.push(await exchange.holding(SYMBOL).catch((error) => error));
    }
    const secrets = new RegExp(
      [...Object.values(venue.secrets), 'not-the-secret', 'signature=', 'timestamp='].join('|'),
    );
    context.expect(inspect(failures, { depth: 9 })).not.toMatch(secrets);
  });

  if (spot) return;

  test('hedge mode is refused before trading, and otherwise the leverage is set', async (context) => {
    const { exchange, venue } = await openAccount(context, { ...options, exchange: { leverage: 2 } });
    venue.book.hedged = true;
    await context.expect(exchange.prepare(SYMBOL)).rejects.toThrow(/hedge mode.*one-way/);
    venue.book.hedged = false;
    await exchange.prepare(SYMBOL);
    await exchange.prepare(SYMBOL);
    context.expect(venue.book.leverage).toBe(2);
  });

  test('funding is read over more than a week, oldest first', async (context) => {
    const { exchange, venue, send, clock } = await openAccount(context, options);
    await send('sell', '0.5');
    for (const rate of [0.0001, -0.0002, 0.0003]) {
      clock.time += 6 * DAY_MS;
      venue.book.settleFunding('BTC', rate);
    }
    context.expect((await exchange.funding(SYMBOL, NOW)).map(({ amount }) => amount)).toEqual(['3', '-6', '9']);
  });
});

describe.concurrent('particular venues', () => {
  test('OKX is sent contracts of 0.01 coins', async (context) => {
    const { venue, send } = await openAccount(context, { id: 'okx', market: 'perpetual' });
    await send('buy', '0.0123');
    context.expect(venue.requests.at(-1).params.sz).toBe('1.23');
  });

  test('OKX spot trades in a margin account too, unless that account borrows by itself', async (context) => {
    const { exchange, venue, send } = await openAccount(context, { id: 'okx' });
    venue.book.accountLevel = '3';
    context.expect((await send('buy', '0.1')).result).toEqual({ outcome: 'accepted' });
    venue.book.autoLoan = true;
    await context.expect(exchange.prepare(SYMBOL)).rejects.toThrow(/borrows automatically/);
  });

  test.for(['1', '4'])('OKX perpetuals are refused in account mode %s', async (accountLevel, context) => {
    const { exchange, venue } = await openAccount(context, { id: 'okx', market: 'perpetual' });
    venue.book.accountLevel = accountLevel;
    await context.expect(exchange.prepare(SYMBOL)).rejects.toThrow(/Futures or Multi-currency/);
  });

  test('every OKX demo request carries the demo header, and no live one does', async (context) => {
    for (const [mode, header] of [
      ['demo', '1'],
      ['live', undefined],
    ]) {
      const { venue, send } = await openAccount(context, { id: 'okx', mode });
      await send('buy', '0.1');
      context
        .expect(new Set(venue.requests.map(({ headers }) => headers['x-simulated-trading'])))
        .toEqual(new Set([header]));
    }
  });

  test.for([
    ['binance', 'order', 'private', 'demo-api.binance.com', 'api.binance.com'],
    ['binance', 'algoOrder', 'fapiPrivate', 'demo-fapi.binance.com', 'fapi.binance.com'],
    ['bybit', 'v5/order/create', 'private', 'api-demo.bybit.com', 'api.bybit.com'],
  ])('%s addresses %s to the demo host only in demo mode', async ([id, path, api, ...hosts], context) => {
    const hostIn = async (mode) => {
      const client = await createClient({ id, mode, market: 'spot' }, { apiKey: 'key', secret: 'secret' });
      return new URL(client.sign(path, [api], 'POST', {}).url).host;
    };
    context.expect([await hostIn('demo'), await hostIn('live')]).toEqual(hosts);
  });

  test('a Binance stop that has triggered stays open until its order can be read', async (context) => {
    const { exchange, venue, send } = await openAccount(context, { market: 'perpetual' });
    await send('buy', '0.1');
    const stop = await send('sell', '0.1', { stopPrice: '59000' });
    venue.setPrice(58_000);
    venue.failNext({ match: /GET \/fapi\/v1\/order$/, refuse: 'missing' });
    context.expect(await exchange.lookup(stop)).toMatchObject({ status: 'open', filled: '0' });
    context.expect(await exchange.lookup(stop)).toMatchObject({ status: 'done', filled: '0.1' });
  });

  test('a Binance stop whose order found nothing to close is final, even once that order is forgotten', async (context) => {
    const { exchange, venue, send, clock } = await openAccount(context, { market: 'perpetual' });
    const stop = await send('sell', '0.1', { stopPrice: '59000' });
    venue.setPrice(58_000);
    clock.time += 4 * DAY_MS;
    context.expect(await exchange.lookup(stop)).toMatchObject({ status: 'done', filled: '0' });
  });

  test('a missing secret is named, and another exchange is refused', async (context) => {
    const { exchange, venue } = await openAccount(context, { id: 'okx', secrets: { EXCHANGE_API_PASSWORD: ' ' } });
    await context.expect(exchange.holding(SYMBOL)).rejects.toThrow('live trading on okx needs EXCHANGE_API_PASSWORD,');
    context.expect(venue.requests).toEqual([]);
    await context.expect(openAccount(context, { exchange: { id: 'kraken' } })).rejects.toThrow(/binance, okx, bybit/);
  });

  test('a reply that stalls after its headers runs out of time, even while garbage is collected', async (context) => {
    const { venue, send } = await openAccount(context);
    setFlagsFromString('--expose-gc');
    const collecting = setInterval(runInNewContext('gc'), 2000);
    context.onTestFinished(() => clearInterval(collecting));
    venue.failNext({ match: PLACING, handled: true, stall: true });
    const { result } = await send('buy', '0.1');
    context
      .expect(result)
      .toEqual({ outcome: 'unresolved', message: context.expect.stringMatching(/no answer in time/) });
  });

  test('a redirect is not followed with the key', async (context) => {
    const { exchange, venue } = await openAccount(context);
    const other = await openAccount(context);
    venue.failNext({ match: /account/, status: 307, headers: { location: other.venue.settings.baseUrl } });
    await context.expect(exchange.holding(SYMBOL)).rejects.toThrow(ExchangeError);
    context.expect(other.venue.requests).toEqual([]);
  });
});
