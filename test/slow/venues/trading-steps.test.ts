import { describe, test } from 'vitest';
import { NEW_ACCOUNT } from '../../../src/domain/account/account.js';
import { gateEntry } from '../../../src/domain/risk/gates.js';
import { DAY_MS, MINUTE_MS } from '../../../src/domain/time.js';
import { TRADES } from '../../../src/ports/collections.js';
import { closePositions } from '../../../src/steps/trading/close-positions.js';
import { executePlan } from '../../../src/steps/trading/execute-plan.js';
import { reconcile } from '../../../src/steps/trading/reconcile.js';
import { testContext } from '../../support/context.js';
import { openAccount, SYMBOL } from '../../support/venues/account.js';
import { PLACING, VENUE_MARKETS } from '../../support/venues/venue.js';

/** The production steps on a loopback venue, with a plan to follow a trend from 60,000 behind a 3% stop. */
async function openTrader(test, options, side = 'long') {
  const { venue, send: _, ...ports } = await openAccount(test, { settings: { capital: 10_000 }, ...options });
  const context = { ...testContext(), ...ports };
  const { settings, clock, market, store, notices } = context;
  const intent = {
    side,
    confidence: 72,
    target: side === 'long' ? 67_200 : 52_800,
    regime: 'TRENDING',
    atr: 300,
    reason: 'A trend.',
  };
  const now = clock.now();
  const instrument = await market.instrument(SYMBOL);
  const action = gateEntry(intent, { symbol: SYMBOL, price: 60_000, account: NEW_ACCOUNT, instrument, settings, now });
  const timing = { decidedAt: now, decisionPrice: 60_000, expiresAt: now + 15 * MINUTE_MS };
  return {
    context,
    venue,
    plan: { id: '20250711-001', symbol: SYMBOL, action, intent, positionId: null, ...timing },
    stops: () => venue.book.open('BTC').map((order) => order.stopPrice),
    entries: () => venue.book.orders.filter((order) => order.side === (side === 'long' ? 'buy' : 'sell')),
    trades: async () => (await store.list(TRADES)).map(({ value }) => value),
    alerts: () => notices.filter(({ kind }) => kind === 'alert').map(({ code }) => code),
    /** What the account gained by the venue's own books, with the unsellable remainder at the last price. */
    gain() {
      const dust = venue.book.balance('BTC').minus(options.balances?.BTC ?? 0);
      return dust.times(venue.book.tape.price('BTC')).plus(venue.book.balance('USDT')).minus(100_000).toNumber();
    },
  };
}

describe.concurrent.for(VENUE_MARKETS)('the trading steps on $id $market', (options) => {
  const spot = options.market === 'spot';

  test('entry, stop, trail and exit leave the ledger equal to the venue', async (test) => {
    const { context, venue, plan, stops, trades, alerts, gain } = await openTrader(test, options);
    const { expect } = test;
    expect(await executePlan(context, plan)).toMatchObject({ kind: 'enter', side: 'long', stop: '58200' });
    expect(stops()).toEqual(['58200']);

    venue.setPrice(66_000);
    context.clock.time += 4 * DAY_MS;
    if (!spot) venue.book.settleFunding('BTC', 0.0001);
    const before = context.clock.now();
    const { positions } = await reconcile(context, SYMBOL);
    expect(Number(positions[SYMBOL].stop)).toBeGreaterThan(60_000);
    expect(stops()).toEqual([positions[SYMBOL].stop]);
    expect(context.clock.now(), 'the new stop follows the old without a wait').toBe(before);

    context.clock.time += MINUTE_MS;
    await closePositions(context, { symbol: SYMBOL });
    const [trade] = await trades();
    expect(trade).toMatchObject({ exitPrice: '66000', exitReason: 'close' });
    expect(Number(trade.pnl)).toBeCloseTo(gain(), 6);
    expect(stops()).toEqual([]);
    expect(Number(await context.exchange.holding(SYMBOL))).toBeLessThan(0.00001);
    expect(alerts()).toEqual([]);
  });

  test('a stop that fills between runs is booked at its real fill, and the user’s coins stay', async (test) => {
    const side = spot ? 'long' : 'short';
    const trading = await openTrader(test, { ...options, balances: spot ? { BTC: '2' } : {} }, side);
    const { context, venue, plan, trades, gain } = trading;
    await executePlan(context, plan);
    context.clock.time += 30 * MINUTE_MS;
    const gapped = spot ? 57_000 : 63_000;
    venue.setPrice(gapped);
    test.expect((await reconcile(context, SYMBOL)).positions).toEqual({});
    const [trade] = await trades();
    test.expect(trade).toMatchObject({ side, exitPrice: String(gapped), exitReason: 'stop' });
    test.expect(Number(trade.pnl)).toBeCloseTo(gain(), 6);
    test.expect(Number(await context.exchange.holding(SYMBOL))).toBeCloseTo(spot ? 2 : 0, 4);
  });

  test('lost replies and a repeated delivery make one entry and one stop', async (test) => {
    const { context, venue, plan, stops, entries } = await openTrader(test, options);
    venue.failNext({ match: PLACING, handled: true, drop: true, times: 2 });
    venue.book.lag.lookups = 2;
    const action = await executePlan(context, plan);
    test.expect(action.kind).toBe('enter');
    test.expect(await executePlan(context, plan)).toEqual(action);
    test.expect(entries()).toHaveLength(1);
    test.expect(stops()).toEqual(['58200']);
  });

  test('an entry that never arrived is dropped, not sent again', async (test) => {
    const { context, venue, plan, entries } = await openTrader(test, options);
    venue.failNext({ match: PLACING, drop: true });
    await executePlan(context, plan);
    await reconcile(context, SYMBOL);
    test.expect(await executePlan(context, plan)).toMatchObject({ kind: 'hold', code: 'never_placed' });
    test.expect(entries()).toEqual([]);
  });

  test('a rejected stop closes the position, with an alert', async (test) => {
    const { context, venue, plan, trades, alerts, gain } = await openTrader(test, options);
    venue.failNext({ match: PLACING, skip: 1, refuse: 'tick' });
    await executePlan(context, plan);
    const [trade] = await trades();
    test.expect(trade.exitReason).toBe('no_stop');
    test.expect(Number(trade.pnl)).toBeCloseTo(gain(), 6);
    test.expect(alerts()).toEqual(['no_stop']);
    test.expect(Number(await context.exchange.holding(SYMBOL))).toBeLessThan(0.00001);
  });

  test('a stop that was removed is restored, and a sale by hand is booked at its fills', async (test) => {
    const { context, venue, plan, stops, trades, gain } = await openTrader(test, options);
    await executePlan(context, plan);
    const removeStop = () => venue.book.cancel((order) => order.stopPrice);
    removeStop();
    await reconcile(context, SYMBOL);
    test.expect(stops()).toEqual(['58200']);

    context.clock.time += MINUTE_MS;
    venue.setPrice(61_000);
    venue.book.place({ base: 'BTC', side: 'sell', quantity: removeStop().quantity });
    await reconcile(context, SYMBOL);
    const [trade] = await trades();
    test.expect(trade).toMatchObject({ exitPrice: '61000', exitReason: 'by_hand' });
    test.expect(Number(trade.pnl)).toBeCloseTo(gain(), 6);
    test.expect(stops()).toEqual([]);
  });
});
