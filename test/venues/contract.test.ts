import { describe, test } from 'vitest';
import { HOUR_MS, MINUTE_MS } from '../../src/domain/time.js';
import { NOW, openAccount, SYMBOL } from '../support/venues/account.js';
import { VENUE_MARKETS } from '../support/venues/venue.js';

const ACCOUNTS = [
  ...['spot', 'perpetual'].map((market) => ({ name: 'paper', id: 'binance', market, mode: 'paper' })),
  ...VENUE_MARKETS.map((venue) => ({ name: venue.id, ...venue })),
];

describe.concurrent.for(ACCOUNTS)('the Exchange contract: $name $market', ({ name, ...options }) => {
  const spot = options.market === 'spot';
  // At 0.1%, half a coin at 60,000 costs 30 in fees, which real spot venues take as 0.0005 of the coin.
  const feeInCoins = spot && name !== 'paper';
  const held = feeInCoins ? '0.4995' : '0.5';

  async function withLong(context) {
    const account = await openAccount(context, options);
    await account.exchange.prepare(SYMBOL);
    return { ...account, entry: await account.send('buy', '0.5') };
  }

  test('an empty account holds nothing and knows no order', async (context) => {
    const { exchange } = await openAccount(context, options);
    const { expect } = context;
    expect(await exchange.holding(SYMBOL)).toBe('0');
    expect(await exchange.freeQuote(SYMBOL)).toBe('100000');
    expect(await exchange.openOrders(SYMBOL)).toEqual([]);
    expect(await exchange.fills(SYMBOL, NOW - HOUR_MS)).toEqual([]);
    expect(await exchange.funding(SYMBOL, NOW - HOUR_MS)).toEqual([]);
    for (const kind of ['market', 'stop']) {
      const order = { clientId: 'never1', symbol: SYMBOL, kind };
      expect(await exchange.lookup(order)).toBeNull();
      await expect(exchange.cancel(order)).resolves.toBeUndefined();
    }
  });

  test('a market order is found by its client id, in coins, with its cost and fee', async (context) => {
    const { exchange, entry, send } = await withLong(context);
    const { expect } = context;
    expect(entry.result).toEqual({ outcome: 'accepted' });
    const state = await exchange.lookup(entry);
    const fees = feeInCoins ? { feeQuote: '0', feeBase: '0.0005' } : { feeQuote: '30', feeBase: '0' };
    expect(state).toMatchObject({ status: 'done', filled: '0.5', cost: '30000', time: NOW, ...fees });
    expect(await exchange.holding(SYMBOL)).toBe(held);
    expect(await exchange.freeQuote(SYMBOL)).toBe(feeInCoins ? '70000' : '69970');

    const fills = await exchange.fills(SYMBOL, NOW - 1);
    expect(fills.reduce((sum, fill) => sum + Number(fill.quantity), 0)).toBe(0.5);
    expect(fills.reduce((sum, fill) => sum + Number(fill.feeQuote), 0)).toBe(30);
    for (const fill of fills) expect(fill).toMatchObject({ venueId: state.venueId, side: 'buy', price: '60000' });
    expect(await exchange.fills(SYMBOL, NOW)).toEqual([]);

    const exit = await send('sell', held, { reduceOnly: true });
    expect(await exchange.lookup(exit)).toMatchObject({ status: 'done', filled: held, feeBase: '0' });
    expect(await exchange.holding(SYMBOL)).toBe('0');
  });

  test('a stop rests in the open orders until it is cancelled, and then never fires', async (context) => {
    const { exchange, send, venue } = await withLong(context);
    const { expect } = context;
    const stop = await send('sell', held, { stopPrice: '58200' });
    expect(stop.result).toEqual({ outcome: 'accepted' });
    expect(await exchange.lookup(stop)).toMatchObject({ status: 'open', filled: '0' });
    expect(await exchange.openOrders(SYMBOL)).toMatchObject([
      { clientId: stop.clientId, symbol: SYMBOL, kind: 'stop', side: 'sell', quantity: held, stopPrice: '58200' },
    ]);
    expect(await exchange.holding(SYMBOL)).toBe(held);

    await exchange.cancel(stop);
    await exchange.cancel(stop);
    venue.setPrice(50_000);
    expect(await exchange.lookup(stop)).toMatchObject({ status: 'done', filled: '0', cost: '0' });
    expect(await exchange.openOrders(SYMBOL)).toEqual([]);
    expect(await exchange.holding(SYMBOL)).toBe(held);
  });

  test('a triggered stop reports its real fills, past a gap', async (context) => {
    const { exchange, send, venue, clock } = await withLong(context);
    const { expect } = context;
    const stop = await send('sell', '0.4', { stopPrice: '58200' });
    clock.time += 10 * MINUTE_MS;
    venue.setPrice(57_000);
    const state = await exchange.lookup(stop);
    expect(state).toMatchObject({ status: 'done', filled: '0.4', cost: '22800', feeQuote: '22.8', time: clock.time });
    expect((await exchange.fills(SYMBOL, NOW)).at(-1)).toMatchObject({ venueId: state.venueId, side: 'sell' });
    await exchange.cancel(stop);
    expect(await exchange.lookup(stop)).toEqual(state);
    expect(await exchange.openOrders(SYMBOL)).toEqual([]);
    expect(await exchange.holding(SYMBOL)).toBe(feeInCoins ? '0.0995' : '0.1');
  });

  test('definite refusals name their cause and leave no order', async (context) => {
    const { exchange, send } = await withLong(context);
    const { expect } = context;
    const refused = {
      funds: await send('buy', '2'),
      would_trigger: await send('sell', held, { stopPrice: '60500' }),
      expired: await send('buy', '0.1', { sendBy: NOW - 1 }),
    };
    for (const [cause, order] of Object.entries(refused)) {
      expect(order.result).toMatchObject({ outcome: 'rejected', cause });
      expect(await exchange.lookup(order)).toBeNull();
    }
    expect(await exchange.holding(SYMBOL)).toBe(held);
  });

  test('an order below the minimum is refused, never rounded up', async (context) => {
    const { send, exchange } = await openAccount(context, { ...options, price: 2000 });
    context.expect((await send('buy', '0.001')).result).toMatchObject({ outcome: 'rejected', cause: 'size' });
    context.expect(await exchange.holding(SYMBOL)).toBe('0');
  });

  if (spot) {
    test('a resting stop locks the coins', async (context) => {
      const { exchange, send } = await withLong(context);
      const stop = await send('sell', held, { stopPrice: '58200' });
      const sell = async () => (await send('sell', held, { reduceOnly: true })).result;
      context.expect(await sell()).toMatchObject({ outcome: 'rejected', cause: 'funds' });
      await exchange.cancel(stop);
      context.expect(await sell()).toEqual({ outcome: 'accepted' });
    });
    return;
  }

  test('a short is a negative holding, and its stop buys it back', async (context) => {
    const { exchange, send, venue } = await openAccount(context, options);
    await send('sell', '0.5');
    context.expect(await exchange.holding(SYMBOL)).toBe('-0.5');
    const stop = await send('buy', '0.5', { stopPrice: '61800' });
    venue.setPrice(62_000);
    context.expect(await exchange.lookup(stop)).toMatchObject({ status: 'done', filled: '0.5', cost: '31000' });
    context.expect(await exchange.holding(SYMBOL)).toBe('0');
  });

  test('neither an exit nor a leftover stop can open a position', async (context) => {
    const { exchange, send, venue } = await withLong(context);
    const stop = await send('sell', '0.5', { stopPrice: '58200' });
    await send('sell', '0.8', { reduceOnly: true });
    context.expect((await send('sell', '0.5', { reduceOnly: true })).result.outcome).toBe('rejected');
    venue.setPrice(57_000);
    context.expect(await exchange.lookup(stop)).toMatchObject({ status: 'done', filled: '0' });
    context.expect(await exchange.holding(SYMBOL)).toBe('0');
  });

  test('a long pays positive funding, which is no fill', async (context) => {
    const { exchange, venue, clock } = await withLong(context);
    clock.time = Date.UTC(2025, 6, 11, 16);
    venue.book.settleFunding('BTC', 0.0001);
    clock.time += MINUTE_MS;
    const payment = { id: context.expect.any(String), time: Date.UTC(2025, 6, 11, 16), amount: '-3' };
    context.expect(await exchange.funding(SYMBOL, NOW)).toEqual([payment]);
    context.expect(await exchange.funding(SYMBOL, payment.time)).toEqual([]);
    context.expect(await exchange.fills(SYMBOL, NOW)).toEqual([]);
  });
});
