import { describe, test } from 'vitest';
import { UnlistedError } from '../../src/domain/errors.js';
import { openAccount, SYMBOL } from '../support/venues/account.js';
import { VENUE_MARKETS } from '../support/venues/venue.js';

const LISTING = /exchangeInfo|instruments/;

describe.concurrent.for(VENUE_MARKETS)('the account and its rules on $id $market', (options) => {
  test('the account’s id is asked for once, and a failure is not remembered', async (context) => {
    const { exchange, venue } = await openAccount(context, { ...options, accountId: '4711' });
    await exchange.holding(SYMBOL);
    venue.failNext({ status: 500 });
    await context.expect(exchange.accountId(SYMBOL)).rejects.toThrow(/500/);
    venue.requests.length = 0;
    context
      .expect(await Promise.all([exchange.accountId(SYMBOL), exchange.accountId('ETH/USDT')]))
      .toEqual(['4711', '4711']);
    context.expect(await exchange.accountId(SYMBOL)).toBe('4711');
    context.expect(venue.requests).toHaveLength(1);
  });

  test('the maintenance margin is that of the position’s tier', async (context) => {
    const { exchange } = await openAccount(context, options);
    // 0.4% of the first 300,000 and 1% of the second make 4,200. OKX charges the tier's rate on the whole.
    const expected = options.market === 'spot' ? [0, 0] : [0.004, options.id === 'okx' ? 0.01 : 4200 / 600_000];
    context.expect(await exchange.maintenanceMargin(SYMBOL, 10_000)).toBe(expected[0]);
    context.expect(await exchange.maintenanceMargin(SYMBOL, 600_000)).toBeCloseTo(expected[1], 12);
  });

  test('fresh rules are one reload for all who ask, and then serve everybody', async (context) => {
    const { market, venue, send, clock } = await openAccount(context, options);
    const loads = () => venue.requests.filter(({ route }) => LISTING.test(route)).length;
    await market.instrument(SYMBOL);
    const requestsPerLoad = loads();
    venue.changeRules({ tick: '5', step: '0.01', maxQuantity: '0.3' });
    context.expect((await send('buy', '0.015')).result.outcome).toBe('rejected');
    context.expect((await send('buy', '0.31')).result.outcome).toBe('rejected');
    context.expect((await market.instrument(SYMBOL)).priceStep).toBe('0.1');

    const rules = { priceStep: '5', quantityStep: '0.01', maxQuantity: '0.3' };
    const fresh = () => market.instrument(SYMBOL, true);
    context.expect(await Promise.all([fresh(), fresh()])).toMatchObject([rules, rules]);
    context.expect([await fresh(), await market.instrument(SYMBOL)]).toMatchObject([rules, rules]);
    context.expect(loads()).toBe(2 * requestsPerLoad);

    clock.time += 5000;
    venue.failNext({ match: LISTING, status: 500 });
    await context.expect(fresh()).rejects.toThrow(/500/);
    context.expect(await market.instrument(SYMBOL)).toMatchObject(rules);
  });

  test('a delisted symbol is an UnlistedError, and the others go on', async (context) => {
    const { market, exchange, venue } = await openAccount(context, options);
    await exchange.holding(SYMBOL);
    venue.delist('BTC');
    await context.expect(market.instrument(SYMBOL, true)).rejects.toThrow(UnlistedError);
    await context.expect(exchange.holding(SYMBOL)).rejects.toThrow(UnlistedError);
    context.expect(await exchange.holding('ETH/USDT')).toBe('0');
  });

  test('a market order outside the price band is refused for the price limit', async (context) => {
    const { venue, send } = await openAccount(context, options);
    venue.limitPrice();
    context.expect((await send('buy', '0.1')).result).toMatchObject({ outcome: 'rejected', cause: 'price_limit' });
  });
});

test('Bybit’s demo service is not asked for the account’s id', async (context) => {
  const { exchange } = await openAccount(context, { id: 'bybit', mode: 'demo' });
  context.expect(await exchange.accountId(SYMBOL)).toBeNull();
});
