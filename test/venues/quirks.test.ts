import { describe, test } from 'vitest';
import { fetchDerivatives } from '../../src/adapters/ccxt/derivatives.js';
import { suggestSymbol } from '../../src/adapters/ccxt/suggest-symbol.js';
import { feedFactReader } from '../../src/domain/market/feed-facts.js';
import { DAY_MS, HOUR_MS } from '../../src/domain/time.js';
import { checkExchange } from '../../src/wiring/exchange.js';
import { NOW, openAccount, SYMBOL } from '../support/venues/account.js';
import { PLACING } from '../support/venues/venue.js';

const REFUSALS = {
  binance: (code) => ({ status: 400, body: { code, msg: 'Refused.' } }),
  okx: (code) => ({ body: { code: '1', msg: '', data: [{ sCode: String(code), sMsg: 'Refused.' }] } }),
  bybit: (retCode) => ({ body: { retCode, retMsg: 'Refused.', result: {} } }),
};

describe.concurrent('refusals', () => {
  test.for([
    ['bybit', 'price_limit', [30208, 30209, 110003, 110118, 110120, 110121, 170193, 170194, 170371]],
    ['okx', 'price_limit', [51006, 51135, 51136, 51137, 51138]],
    ['binance', 'price_limit', [-4131, -4016, -4024]],
    // OKX's largest value for one order, and largest size for one stop.
    ['okx', 'size', [51185, 51275]],
  ])('%s refuses for %s with %j', async ([id, cause, codes], context) => {
    const { venue, send } = await openAccount(context, { id, market: 'perpetual' });
    for (const code of codes) {
      venue.failNext({ match: PLACING, ...REFUSALS[id](code) });
      context.expect((await send('buy', '0.1')).result, String(code)).toMatchObject({ outcome: 'rejected', cause });
    }
  });
});

describe.concurrent('OKX', () => {
  test('a stop whose order filled nothing is final, even once that order is forgotten', async (context) => {
    const { exchange, venue, send, clock } = await openAccount(context, { id: 'okx', market: 'perpetual' });
    await send('buy', '0.1');
    const stop = await send('sell', '0.1', { stopPrice: '59000' });
    clock.time += DAY_MS;
    venue.book.nextFillShare = 0;
    venue.setPrice(58_000);
    venue.failNext({ match: /GET \S+\/trade\/order$/, refuse: 'missing' });
    context.expect(await exchange.lookup(stop), 'not listed yet').toMatchObject({ status: 'open' });
    clock.time += 2 * HOUR_MS + 1;
    context.expect(await exchange.lookup(stop)).toMatchObject({ status: 'done', filled: '0' });
  });

  test('empty balances are zero, and an empty time is no fault', async (context) => {
    const { exchange, venue } = await openAccount(context, { id: 'okx' });
    const answer = (match, row) => venue.failNext({ match, times: 2, body: { code: '0', data: [row] } });
    answer(/balance/, { details: ['BTC', 'USDT'].map((ccy) => ({ ccy, cashBal: '', availBal: '' })) });
    context.expect([await exchange.holding(SYMBOL), await exchange.freeQuote(SYMBOL)]).toEqual(['0', '0']);
    const named = { instId: 'BTC-USDT', algoId: '7', algoClOrdId: 'a', ordType: 'conditional', tdMode: 'cash' };
    const empty = { sz: '', slTriggerPx: '', triggerPx: '', uTime: '', triggerTime: '', ordIdList: [''] };
    answer(/order-algo/, { ...named, ...empty, side: 'sell', state: 'canceled', cTime: String(NOW) });
    const state = await exchange.lookup({ clientId: 'a', symbol: SYMBOL, kind: 'stop' });
    context.expect(state).toMatchObject({ status: 'done', venueId: '7', time: NOW });
  });
});

describe.concurrent('Bybit', () => {
  const list = (...rows) => ({ retCode: 0, retMsg: 'OK', result: { list: rows } });

  test('an empty balance or size is zero, and a missing one is a fault', async (context) => {
    const spot = await openAccount(context, { id: 'bybit' });
    spot.venue.failNext({ match: /wallet/, body: list({ coin: [{ coin: 'BTC', walletBalance: '', locked: '' }] }) });
    context.expect(await spot.exchange.holding(SYMBOL)).toBe('0');
    spot.venue.failNext({ match: /wallet/, body: list({ coin: [{ coin: 'BTC' }] }) });
    await context.expect(spot.exchange.holding(SYMBOL)).rejects.toThrow(/cannot read/);

    const { exchange, venue } = await openAccount(context, { id: 'bybit', market: 'perpetual' });
    venue.failNext({ match: /position/, body: list({ positionIdx: 0, side: '', size: '' }) });
    context.expect(await exchange.holding(SYMBOL)).toBe('0');
    venue.failNext({ match: /execution/, body: list({ execType: 'Funding', side: '', execQty: '', execPrice: '' }) });
    context.expect(await exchange.fills(SYMBOL, NOW - HOUR_MS)).toEqual([]);
  });

  test('a stop placed half a year ago is found by its fills, after a restart and past the week of history', async (context) => {
    const { exchange, venue, send, clock } = await openAccount(context, { id: 'bybit' });
    await send('buy', '0.5');
    const stop = await send('sell', '0.4', { stopPrice: '58000' });
    clock.time += 180 * DAY_MS;
    venue.setPrice(58_000);
    clock.time += 30 * DAY_MS;
    venue.book.restarted = true;
    context.expect(await exchange.lookup(stop)).toMatchObject({ status: 'done', filled: '0.4', cost: '23200' });
  });

  test('DerivativesTrade alone does not let a key trade perpetuals', async (context) => {
    const account = await openAccount(context, { id: 'bybit', market: 'perpetual' });
    const permissions = { ContractTrade: [], Derivatives: ['DerivativesTrade'], Spot: ['SpotTrade'] };
    account.venue.failNext({
      match: /query-api/,
      body: { retCode: 0, result: { readOnly: 0, ips: ['*'], permissions } },
    });
    context
      .expect((await checkExchange(account)).at(-1))
      .toMatchObject({ status: 'fail', detail: context.expect.stringMatching(/may not trade perpetual/) });
  });

  test('margin rates in percent mean the same as fractions', async (context) => {
    const { exchange, venue } = await openAccount(context, { id: 'bybit', market: 'perpetual' });
    const tier = {
      riskLimitValue: '150',
      maintenanceMargin: '0.5',
      initialMargin: '1',
      maxLeverage: '100.00',
      mmDeduction: '',
    };
    venue.failNext({ match: /risk-limit/, body: list(tier) });
    context.expect(await exchange.maintenanceMargin(SYMBOL, 100)).toBe(0.005);
  });
});

describe('a coin that is listed by another unit', () => {
  const listed = [
    'APE',
    '1000PEPE',
    'SHIB1000',
    '1MBABYDOGE',
    '1000000MOG',
    '10000SATS',
    'kBONK',
    'FLOKI',
    '1INCH',
    'INCA',
    'NCH',
  ].map((base) => `${base}/USDT`);

  test.for([
    ['PEPE', '1000PEPE'],
    ['SHIB', 'SHIB1000'],
    ['1000SHIB', 'SHIB1000'],
    ['BABYDOGE', '1MBABYDOGE'],
    ['MOG', '1000000MOG'],
    ['1000SATS', '10000SATS'],
    ['BONK', 'kBONK'],
    ['1000FLOKI', 'FLOKI'],
  ])('%s suggests %s', ([asked, meant], { expect }) => {
    expect(suggestSymbol(`${asked}/USDT`, listed)).toBe(
      `Did you mean ${meant}/USDT? It is the same coin, priced by another unit.`,
    );
  });

  test('a digit in a name is no multiplier', ({ expect }) => {
    expect(suggestSymbol('INCH/USDT', listed)).not.toMatch(/same coin/);
  });

  test('the exchange’s own list is searched', async (context) => {
    const { market } = await openAccount(context, { market: 'perpetual', coins: { APE: 1, '1000PEPE': 1 } });
    await context.expect(market.quote('PEPE/USDT')).rejects.toThrow('Did you mean 1000PEPE/USDT?');
  });
});

describe.concurrent('funding is judged by 8 hours', () => {
  test.for([
    ['binance', 1, 0.08],
    ['okx', 4, 0.02],
    ['bybit', 2, 0.04],
    ['binance', 8, 0.01],
  ])('on %s, a hundredth of a percent every %i h reads as %d', async ([id, hours, pct], context) => {
    const { settings, venue, market } = await openAccount(context, { id, market: 'perpetual' });
    venue.book.tape.fundingHours = hours;
    const { facts } = feedFactReader(await fetchDerivatives(settings, SYMBOL, NOW))(NOW);
    context.expect(facts).toMatchObject({ funding_rate_pct: pct, funding_7d_mean_pct: pct });
    context.expect(await market.fundingRates(SYMBOL, NOW - HOUR_MS, NOW), 'paid').toMatchObject([{ value: 0.0001 }]);
  });

  test('when the interval changes, the week’s mean is what a week cost', ({ expect }) => {
    const row = (hour, value) => ({ knownAt: hour * HOUR_MS + 3, value });
    const calm = Array.from({ length: 28 }, (_, index) => row(8 * index, 0.0001));
    const hot = Array.from({ length: 24 }, (_, index) => row(217 + index, 0.0002));
    // Six days at 0.03% and one at 0.48% make 0.66%, over 21 periods of 8 hours.
    const { facts } = feedFactReader({ funding: [...calm, ...hot] })(241 * HOUR_MS);
    expect(facts).toEqual({ funding_rate_pct: 0.16, funding_7d_mean_pct: 0.0314 });
  });
});
