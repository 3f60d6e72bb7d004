import Big from 'big.js';
import { describe, test } from 'vitest';
import { clientId } from '../../src/domain/orders/client-id.js';
import { HOUR_MS } from '../../src/domain/time.js';
import { closePositions } from '../../src/steps/trading/close-positions.js';
import { PLACING, VENUE_MARKETS } from '../support/venues/venue.js';
import { liveTrader } from './live-trader.js';
import { BTC } from './trader.js';

describe.concurrent.for(VENUE_MARKETS)('trading on $id $market', (options) => {
  test('an accepted order whose reply is lost fills once, and has exactly one stop, when retried', async (context) => {
    const t = await liveTrader(context, options);
    const plan = await t.entryPlan();
    t.venue.failNext({ match: PLACING, handled: true, drop: true, times: 2 });
    t.book.lag.lookups = 2;
    const action = await t.execute(plan);
    context.expect(await t.execute(plan)).toEqual(action);
    await t.reconcile();
    context
      .expect(action)
      .toMatchObject({ kind: 'enter', quantity: t.held().toFixed(), price: '60000', stop: '58200' });
    context.expect(t.book.orders.map(({ side, status }) => `${side} ${status}`)).toEqual(['buy filled', 'sell open']);
  });

  test('a rejected stop closes the position, with an alert', async (context) => {
    const t = await liveTrader(context, options);
    t.venue.failNext({ match: PLACING, skip: 1, refuse: 'funds' });
    await t.enter();
    context.expect(await t.trades()).toMatchObject([{ exitReason: 'no_stop' }]);
    context.expect(t.held().lt(t.book.step)).toBe(true);
    context.expect(t.alerts()).toEqual(['no_stop']);
  });

  test('a stop that fills between runs is booked at its fill and scored, and nothing fires at the target', async (context) => {
    const { expect } = context;
    const t = await liveTrader(context, options);
    await t.enter();
    t.clock.time += HOUR_MS;
    if (!t.book.spot) t.book.settleFunding('BTC', 0.0001);
    t.later(57_000);
    t.later(68_000);
    const { kelly, realised } = await t.reconcile();
    expect(await t.trades()).toMatchObject([{ exitReason: 'stop', exitPrice: '57000' }]);
    expect(realised).toBe(t.gained().plus(t.held().times(57_000)).toFixed());
    expect(kelly[0].r).toBeCloseTo(-1.73, 1);
    expect(t.book.open('BTC')).toEqual([]);
    expect(t.book.orders.filter(({ filled }) => filled.gt(0))).toHaveLength(2);
  });

  test('a partly filled entry gets a stop for what filled, which is restored when it is removed', async (context) => {
    const t = await liveTrader(context, options);
    t.book.nextFillShare = 0.4;
    await t.enter();
    t.book.cancel(() => true);
    await t.reconcile();
    const [stop, ...more] = t.book.open('BTC');
    context.expect(more).toEqual([]);
    context.expect(t.held().minus(stop.quantity).abs().lt(t.book.step)).toBe(true);
    context.expect((await t.costs())[0].filledShare).toBeCloseTo(0.4, 2);
    context.expect(t.alerts()).toEqual(['no_stop']);
  });

  test('a position closed by hand is booked at the real fills', async (context) => {
    const t = await liveTrader(context, options);
    await t.enter();
    t.later(61_000);
    // On a perpetual the stop can stay, and must not be left behind.
    const { quantity } = t.book.spot ? t.book.cancel(() => true) : t.book.open('BTC')[0];
    t.book.place({ base: 'BTC', clientId: 'web1', side: 'sell', quantity });
    t.later(62_000);
    const { realised } = await t.reconcile();
    context.expect(await t.trades()).toMatchObject([{ exitReason: 'by_hand', exitPrice: '61000' }]);
    context.expect(realised).toBe(t.gained().plus(t.held().times(61_000)).toFixed());
    context.expect(t.book.open('BTC')).toEqual([]);
    context.expect(t.alerts()).toContain('traded_by_hand');
  });

  test("another installation's open order blocks entries and alerts once", async (context) => {
    const t = await liveTrader(context, options);
    const id = clientId('other123', t.settings.exchange, t.clock.time, 1);
    t.book.place({ base: 'BTC', clientId: id, side: 'buy', quantity: '0.01', limitPrice: '50000' });
    for (const _ of [1, 2]) context.expect((await t.enter()).code).toBe('foreign_orders');
    context.expect(t.alerts()).toEqual(['foreign_orders']);
  });

  if (options.market === 'spot') {
    test("of 1.0 bought 0.999 is received, and only that is sold, never the user's own coins", async (context) => {
      const t = await liveTrader(context, {
        ...options,
        balances: { BTC: '5' },
        settings: { capital: 80_000, risk: { profile: 'table' } },
      });
      context.expect((await t.enter()).quantity).toBe('0.999');
      t.book.place({ base: 'BTC', clientId: 'web1', side: 'sell', quantity: '2' });
      await t.reconcile();
      await closePositions(t.context, { all: true });
      const ours = t.book.orders.filter(({ clientId }) => clientId !== 'web1');
      context.expect(ours.map(({ quantity }) => quantity.toFixed())).toEqual(['1', '0.999', '0.999']);
      context.expect(t.held().toFixed()).toBe('3');
      context.expect(t.alerts()).toEqual([]);
    });

    test('once the user has removed the stop and sold the position, their own coins get no stop', async (context) => {
      const t = await liveTrader(context, { ...options, balances: { BTC: '5' } });
      await t.enter();
      t.later(60_000);
      t.book.place({ base: 'BTC', clientId: 'web1', side: 'sell', quantity: t.book.cancel(() => true).quantity });
      context.expect((await t.reconcile()).positions).toEqual({});
      context.expect(t.book.open('BTC')).toEqual([]);
    });

    test("a sale of the user's own coins is not taken for the position when the stop goes later", async (context) => {
      const t = await liveTrader(context, { ...options, balances: { BTC: '5' } });
      const { quantity } = await t.enter();
      t.later(60_000);
      t.book.place({ base: 'BTC', clientId: 'web1', side: 'sell', quantity: '2' });
      t.later(60_000);
      t.book.cancel(() => true);
      context.expect((await t.reconcile()).positions[BTC]).toMatchObject({ quantity, others: '3' });
      context.expect(t.book.open('BTC')).toHaveLength(1);
    });

    test('an order for the whole balance leaves room for the fee', async (context) => {
      const t = await liveTrader(context, { ...options, balances: { USDT: '6000' } });
      context.expect(await t.enter()).toMatchObject({ kind: 'enter', code: 'balance' });
      context.expect(t.book.balance('USDT').toNumber()).toBeGreaterThanOrEqual(6);
    });
  } else {
    test("hedge mode, or a position of the user's own, is refused before anything changes", async (context) => {
      const t = await liveTrader(context, options);
      t.book.hedged = true;
      await context.expect(t.enter()).rejects.toThrow(/hedge mode/);
      t.book.hedged = false;
      t.book.positions.BTC = { size: new Big('0.5'), entry: new Big(60_000) };
      context.expect((await t.enter()).code).toBe('foreign_position');
      context.expect(t.book).toMatchObject({ orders: [], leverage: 20 });
    });
  }
});

test('a fill too small to sell is dust, and no position', async (context) => {
  const t = await liveTrader(context, { id: 'binance', market: 'spot' });
  t.book.nextFillShare = 0.0001;
  await t.enter();
  const { positions, symbols } = await t.account();
  context.expect(positions).toEqual({});
  context.expect(symbols[BTC].dust).toBe(t.held().toFixed());
  context.expect(t.alerts()).toEqual(['dust']);
});

test('451 is a message about the region, with no retry loop', async (context) => {
  const t = await liveTrader(context, { id: 'binance', market: 'spot' });
  await t.enter();
  const before = t.venue.requests.length;
  t.venue.failNext({ status: 451, times: 100 });
  await context.expect(t.reconcile()).rejects.toThrow(/region/);
  context.expect(t.venue.requests.length - before).toBe(1);
});
