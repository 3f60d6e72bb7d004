import { describe, test } from 'vitest';
import { fetchDerivatives } from '../../src/adapters/ccxt/derivatives.js';
import { ExchangeAccessError, ExchangeError, InputError } from '../../src/domain/errors.js';
import { readIndicators } from '../../src/domain/market/indicators.js';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '../../src/domain/time.js';
import { checkExchange } from '../../src/wiring/exchange.js';
import { NOW, openAccount, SYMBOL } from '../support/venues/account.js';
import { VENUE_MARKETS } from '../support/venues/venue.js';

const STEP = 4 * HOUR_MS;
const LAST_CLOSE = Date.UTC(2025, 6, 11, 8);

const CLOSED = Array.from({ length: 700 }, (_, index) => {
  const close = 50_000 + 10 * index + Math.round(900 * Math.sin(index / 7));
  return {
    time: LAST_CLOSE - (700 - index) * STEP,
    open: close - 20,
    high: close + 90,
    low: close - 110,
    close,
    volume: 100 + (index % 9),
  };
});
const SPIKE = { time: LAST_CLOSE, open: 57_000, high: 99_000, low: 57_000, close: 99_000, volume: 5000 };

const openMarket = (test, options) => openAccount(test, { mode: 'paper', ...options });
const failureOf = (promise) =>
  promise.then(
    () => undefined,
    (error) => error,
  );

describe.concurrent.for(VENUE_MARKETS)('market data from $id $market', (options) => {
  test('the reading is of the last 500 closed candles, whatever the open one holds', async (test) => {
    const { market, venue } = await openMarket(test, { ...options, candles: [...CLOSED, SPIKE] });
    const reading = await market.reading(SYMBOL);
    const { volume_delta_pct, ...facts } = reading.facts;
    test.expect({ ...reading, facts }).toEqual(readIndicators(CLOSED.slice(-500), '4h'));
    test.expect(volume_delta_pct).toBe(options.id === 'binance' ? 10 : undefined);

    const asked = venue.requests.length;
    await market.reading(SYMBOL);
    test.expect(venue.requests).toHaveLength(asked);
    test.expect(await market.candles(SYMBOL, LAST_CLOSE - 2 * STEP, NOW + DAY_MS)).toMatchObject(CLOSED.slice(-2));
  });

  test('a path is in minutes, or in coarser candles over a long span, with none missing', async (test) => {
    const { market, venue, clock } = await openMarket(test, options);
    venue.setPrice(59_000);
    venue.setPrice(60_100);
    clock.time += 3 * MINUTE_MS;
    const { timeframe, candles } = await market.path(SYMBOL, NOW, clock.time);
    test.expect(timeframe).toBe('1m');
    test.expect(candles.map(({ low }) => low)).toEqual([59_000, 60_100, 60_100]);

    const week = await market.path(SYMBOL, LAST_CLOSE - 7 * DAY_MS, LAST_CLOSE);
    test.expect(week.timeframe).toBe('5m');
    test.expect(new Set(week.candles.map(({ time }) => time)).size).toBe(7 * 288);
  });

  test('quotes have both sides, and rules are in coins', async (test) => {
    const { market } = await openMarket(test, { ...options, spread: 2 });
    test.expect(await market.quote(SYMBOL)).toEqual({ bid: 60_000, ask: 60_002, time: NOW });
    const [quantityStep, minQuantity, maxQuantity, minNotional] = {
      'binance spot': ['0.00001', '0.00001', '120', '5'],
      'binance perpetual': ['0.001', '0.001', '120', '5'],
      'okx spot': ['0.00000001', '0.00001', '120', '0'],
      'okx perpetual': ['0.0001', '0.0001', '120', '0'],
      'bybit spot': ['0.000001', '0.000001', '120', '5'],
      'bybit perpetual': ['0.001', '0.001', '120', '5'],
    }[`${options.id} ${options.market}`];
    const rules = { quantityStep, priceStep: '0.1', minQuantity, maxQuantity, minNotional };
    test.expect(await market.instrument(SYMBOL)).toEqual(rules);
  });

  test('a year and a day of funding comes whole, and none on spot', async (test) => {
    const { market } = await openMarket(test, options);
    const rates = await market.fundingRates(SYMBOL, LAST_CLOSE - 366 * DAY_MS, NOW + DAY_MS);
    const expected = Array.from({ length: 1098 }, (_, index) => ({
      knownAt: LAST_CLOSE - (1097 - index) * 8 * HOUR_MS,
      value: 0.0001,
    }));
    test.expect(rates).toEqual(options.market === 'spot' ? [] : expected);
  });

  test('an unknown symbol gets the nearest one', async (test) => {
    const { market } = await openMarket(test, options);
    const error = await failureOf(market.reading('BTX/USDT'));
    test.expect(error).toBeInstanceOf(InputError);
    test.expect(error.message).toBe(`${options.id} has no ${options.market} market BTX/USDT. Did you mean BTC/USDT?`);
  });

  test('a sound account passes every check, and each fault is found', async (test) => {
    const account = await openAccount(test, options);
    const { book } = account.venue;
    const problems = async () => (await checkExchange(account)).filter(({ status }) => status !== 'ok');
    test.expect(await problems()).toEqual([]);
    test.expect(account.venue.requests.every(({ method }) => method === 'GET')).toBe(true);

    book.rights.withdraw = true;
    test
      .expect(await problems())
      .toMatchObject([{ status: 'fail', detail: test.expect.stringMatching(/may withdraw/) }]);
    book.rights = { trade: false, withdraw: false, boundToIp: true };
    test
      .expect(await problems())
      .toMatchObject([{ status: 'fail', detail: test.expect.stringMatching(/may not trade/) }]);
    Object.assign(book, {
      rights: { trade: true, withdraw: false, boundToIp: false },
      hedged: true,
      balances: { USDT: '73' },
    });
    const mode = options.market === 'spot' ? [] : ['Account mode fail'];
    const found = (await problems()).map(({ name, status }) => `${name} ${status}`);
    test.expect(found).toEqual(['Exchange key warn', ...mode, 'Balance warn']);
  });
});

describe.concurrent.for(['binance', 'okx', 'bybit'])('derivatives from %s', (id) => {
  test('a spot trader gets funding, open interest in USD and the takers’ share', async (test) => {
    const { settings } = await openMarket(test, {
      id,
      candles: CLOSED.map((candle) => ({ ...candle, close: 60_000 })),
    });
    const { funding, openInterest, takerBuyShare } = await fetchDerivatives(settings, SYMBOL, NOW);
    test.expect(funding).toHaveLength(30);
    test.expect(funding.at(-1)).toEqual({ knownAt: LAST_CLOSE, value: 0.0001 });
    test.expect(openInterest).toHaveLength(10);
    test.expect(openInterest.at(-1)).toEqual({ knownAt: Date.UTC(2025, 6, 11), value: 80_000 * 60_000 });
    const share = [{ knownAt: LAST_CLOSE, value: test.expect.closeTo(0.55, 9) }];
    test.expect(takerBuyShare).toEqual(id === 'bybit' ? undefined : share);
  });

  test('each series fails alone, and only the loss of all is an error', async (test) => {
    const { settings, venue } = await openMarket(test, { id });
    venue.failNext({ match: /funding/i, status: 500 });
    test.expect(await fetchDerivatives(settings, SYMBOL, NOW)).not.toHaveProperty('funding');
    venue.failNext({ status: 500, times: 9 });
    test.expect(await failureOf(fetchDerivatives(settings, SYMBOL, NOW))).toBeInstanceOf(ExchangeError);
  });
});

describe.concurrent('failures', () => {
  test.for([
    { id: 'binance', status: 451, body: { code: 0, msg: 'Service unavailable from a restricted location.' } },
    {
      id: 'bybit',
      status: 403,
      body: '<html>The distribution is configured to block access from your country.</html>',
    },
    { id: 'bybit', status: 200, body: { retCode: 10009, retMsg: 'Service Restricted' } },
  ])('$id answering $status is about the region, and is asked once', async ({ id, ...reply }, test) => {
    const { market, venue } = await openMarket(test, { id });
    venue.failNext({ ...reply, times: 9 });
    const error = await failureOf(market.reading(SYMBOL));
    test.expect(error).toBeInstanceOf(ExchangeAccessError);
    test.expect(error.message).toMatch(/region.*exchange\.id/);
    test.expect(venue.requests).toHaveLength(1);
  });

  test('an unknown exchange gets the nearest one', async (test) => {
    const { market } = await openMarket(test, { exchange: { id: 'binanse' } });
    await test.expect(market.quote(SYMBOL)).rejects.toThrow('Unknown exchange "binanse". Did you mean "binance"?');
  });

  test('an unreachable exchange names the setting to check', async (test) => {
    const { market, venue } = await openMarket(test);
    await venue.close();
    await test.expect(market.quote(SYMBOL)).rejects.toThrow(/^Cannot reach binance: .*ECONNREFUSED.*exchange\.baseUrl/);
  });

  test('a new listing has too few candles, and a candle with no price is refused', async (test) => {
    const young = await openMarket(test, { id: 'okx', listedAt: LAST_CLOSE - 20 * STEP });
    await test.expect(young.market.reading(SYMBOL)).rejects.toThrow(/only 20 recent 4h candles/);
    const broken = await openMarket(test, { candles: CLOSED.with(-3, { ...CLOSED.at(-3), low: 0 }) });
    await test.expect(broken.market.reading(SYMBOL)).rejects.toThrow(/cannot read/);
  });

  test('a clock that is a minute out is reported', async (test) => {
    const account = await openMarket(test, { clock: { now: () => NOW + MINUTE_MS } });
    const finding = { name: 'Clock', status: 'warn', detail: test.expect.stringMatching(/60\.0 s behind/) };
    test.expect((await checkExchange(account)).at(-1)).toEqual(finding);
  });
});

test('the markets are loaded once for every adapter, and of one type only', async (test) => {
  const { market, exchange, venue } = await openAccount(test);
  await Promise.all([market.quote(SYMBOL), market.instrument('ETH/USDT'), exchange.holding(SYMBOL)]);
  test.expect(venue.requests.filter(({ route }) => /exchangeInfo|sapi/.test(route))).toHaveLength(1);
});

test('another exchange supplies prices, with the timeframe that it lacks made from a finer one', async (test) => {
  const { market, venue } = await openMarket(test, { exchange: { id: 'kraken' }, settings: { timeframe: '12h' } });
  const pair = {
    altname: 'XBTUSDT',
    base: 'XXBT',
    quote: 'USDT',
    lot_decimals: 8,
    pair_decimals: 1,
    tick_size: '0.1',
    ordermin: '0.0001',
    costmin: '0.5',
    status: 'online',
  };
  const rows = [...CLOSED.slice(-8), SPIKE].map(({ time, open, high, low, close, volume }) => [
    time / 1000,
    open,
    high,
    low,
    close,
    close,
    volume,
    7,
  ]);
  const answer = (match, result) => venue.failNext({ match, times: 9, body: { error: [], result } });
  answer(/AssetPairs/, { XBTUSDT: pair });
  answer(/Assets/, {
    XXBT: { altname: 'XBT', decimals: 10, status: 'enabled' },
    USDT: { altname: 'USDT', decimals: 8, status: 'enabled' },
  });
  answer(/OHLC/, { XBTUSDT: rows });
  answer(/Time/, { unixtime: NOW / 1000 });

  const [first, , third] = CLOSED.slice(-5, -2);
  const candles = await market.candles(SYMBOL, Date.UTC(2025, 6, 10, 12), NOW);
  test.expect(candles).toMatchObject([{ time: Date.UTC(2025, 6, 10, 12), open: first.open, close: third.close }]);
  test
    .expect(await market.instrument(SYMBOL))
    .toMatchObject({ priceStep: '0.1', minQuantity: '0.0001', minNotional: '0.5' });
});
