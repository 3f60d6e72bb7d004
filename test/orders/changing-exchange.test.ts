import { describe, test } from 'vitest';
import { ExchangeError } from '../../src/domain/errors.js';
import { MINUTE_MS } from '../../src/domain/time.js';
import { reconcileAll } from '../../src/steps/trading/reconcile.js';
import { AMENDING, PLACING, VENUE_MARKETS } from '../support/venues/venue.js';
import { liveTrader } from './live-trader.js';
import { BTC } from './trader.js';

const MOVING = new RegExp(`${PLACING.source}|${AMENDING.source}`);

describe.concurrent.for(VENUE_MARKETS)('on $id $market', (options) => {
  const mustCancelFirst = options.market === 'spot' && options.id !== 'binance';

  test('a stop moves without a moment in which there is none, and then fills at its new level', async (context) => {
    const { expect } = context;
    const t = await liveTrader(context, options);
    await t.enter();
    const gaps = t.watchGaps();
    await t.trailTo('59000');
    await t.trailTo('59500');
    expect([t.stops(), gaps]).toEqual([[59_500], []]);
    t.later(59_400);
    await t.reconcile();
    expect((await t.costs()).at(-1)).toMatchObject({ purpose: 'stop', arrivalPrice: '59500', fillPrice: '59400' });
    expect(t.alerts()).toEqual([]);
  });

  test('an exit leaves the stop in place until it has filled, where the venue allows that', async (context) => {
    const t = await liveTrader(context, options);
    await t.enter();
    const gaps = t.watchGaps();
    context.expect((await t.close()).trade.exitReason).toBe('close');
    context.expect(t.stops()).toEqual([]);
    // The lookup that shows the stop cancelled, and the exit itself.
    context.expect(gaps).toHaveLength(mustCancelFirst ? 2 : 0);
  });

  test.for([
    ['whose reply is lost', { handled: true, drop: true }],
    ['that never arrives', { drop: true }],
    ['that is refused', { refuse: 'funds' }],
  ])('a move %s ends with one stop, at the new level', async ([, fault], context) => {
    const t = await liveTrader(context, options);
    await t.enter();
    t.venue.failNext({ match: MOVING, ...fault });
    await t.trailTo('59000');
    t.later(60_000);
    await t.reconcile();
    context.expect(t.stops()).toEqual([59_000]);
    context.expect(await t.trades()).toEqual([]);
  });

  test('a new level that the price has passed is an exit', async (context) => {
    const t = await liveTrader(context, options);
    await t.enter();
    t.later(58_900);
    await t.trailTo('59000');
    context.expect(await t.trades()).toMatchObject([{ exitReason: 'stop', exitPrice: '58900' }]);
    context.expect([t.stops(), t.alerts()]).toEqual([[], []]);
  });

  test.for([2, 5, 20, 90])(
    'throttling for %d s after a fill delays the stop by just so long',
    async (seconds, context) => {
      const t = await liveTrader(context, options);
      t.throttleStop(seconds);
      const start = t.clock.time;
      context.expect((await t.enter()).kind).toBe('enter');
      context.expect([t.stops(), await t.trades()]).toEqual([[58_200], []]);
      context.expect(t.clock.time - start - seconds * 1000).toBeLessThan(2000);
      context.expect(t.venue.requests.filter(({ status }) => status === 429)).toHaveLength(1);
      context.expect(t.alerts()).toEqual(seconds > 3 ? ['no_stop'] : []);
    },
  );

  test('longer throttling is left to the monitor, with an alert, and never sells the position', async (context) => {
    const t = await liveTrader(context, options);
    t.throttleStop(300);
    context.expect((await t.enter()).kind).toBe('enter');
    for (let minute = 0; minute < 6; minute++) {
      t.later(60_000);
      await t.reconcile().catch((error) => context.expect(error).toBeInstanceOf(ExchangeError));
    }
    context.expect([t.stops(), await t.trades(), t.alerts()]).toEqual([[58_200], [], ['no_stop']]);
  });

  test('a throttled entry or exit goes out once the pause is over', async (context) => {
    const t = await liveTrader(context, options);
    t.venue.throttle(20, { match: PLACING });
    context.expect((await t.enter()).kind).toBe('enter');
    t.venue.throttle(20, { match: PLACING });
    context.expect((await t.close()).trade.exitReason).toBe('close');
    context.expect(t.book.fills.filter(({ side }) => side === 'buy')).toHaveLength(2);
  });

  test('after the tick and the step have grown, the stop moves onto the new grid and the exit is taken', async (context) => {
    const { expect } = context;
    const t = await liveTrader(context, options);
    await t.enter();
    t.venue.changeRules({ tick: '100', step: '0.01' });
    t.later(60_000, 5 * MINUTE_MS);
    await t.trailTo('59012.3');
    expect(t.stops()).toEqual([59_100]);
    const before = t.held();
    expect((await t.close()).trade.exitReason).toBe('close');
    expect(t.held().toFixed()).toBe(before.mod('0.01').toFixed());
    expect((await t.account()).symbols[BTC].dust).toBe(t.held().toFixed());
    expect(t.alerts()).toEqual(options.market === 'spot' || t.held().eq(0) ? [] : ['dust']);
  });

  test('an exit above the largest market order leaves in equal parts', async (context) => {
    const t = await liveTrader(context, options);
    await t.enter();
    t.venue.changeRules({ maxQuantity: '0.25' });
    t.later(60_000, 5 * MINUTE_MS);
    context.expect((await t.close()).trade.exitReason).toBe('close');
    const parts = (await t.costs()).filter(({ purpose }) => purpose === 'exit').map(({ quantity }) => Number(quantity));
    context.expect(parts).toEqual(Array(3).fill(context.expect.closeTo(0.171, 2)));
    context.expect(t.stops()).toEqual([]);
  });

  test('an exit refused for the price limit leaves a stop within seconds, and is taken later', async (context) => {
    const t = await liveTrader(context, options);
    await t.enter();
    const [gaps, start] = [t.watchGaps(), t.clock.time];
    t.venue.limitPrice();
    context.expect((await t.close()).error).toMatch(/has not filled/);
    context.expect(t.stops()).toEqual([58_200]);
    context.expect(t.clock.time - start).toBeLessThanOrEqual(3000);
    if (options.market === 'perpetual') context.expect(gaps).toEqual([]);
    t.venue.limitPrice(false);
    t.later(60_000);
    context.expect((await t.reconcile()).positions).toEqual({});
  });

  test('a halt leaves the old stop where it is, and the move is made once trading is back', async (context) => {
    const t = await liveTrader(context, options);
    await t.enter();
    t.venue.changeRules({ halted: true });
    t.venue.failNext({ match: AMENDING, refuse: 'halted' });
    t.later(60_000);
    await context.expect(t.trailTo('59000')).rejects.toThrow(/halted/);
    context.expect([t.stops(), t.alerts()]).toEqual([[58_200], ['delisted']]);
    t.venue.changeRules({ halted: false });
    t.later(60_000);
    context.expect((await t.reconcile()).symbols[BTC].unreachable).toBeNull();
    context.expect([t.stops(), await t.trades()]).toEqual([[59_000], []]);
  });

  test('a stop moves while no price can be had', async (context) => {
    const t = await liveTrader(context, options);
    await t.enter();
    t.venue.failNext({ match: /ticker|depth|books/i, status: 503, times: 1000 });
    await t.trailTo('59000').catch((error) => context.expect(error).toBeInstanceOf(ExchangeError));
    context.expect([t.stops(), await t.trades()]).toEqual([[59_000], []]);
  });

  test("one symbol's delisting does not keep another from its stop", async (context) => {
    const t = await liveTrader(context, { ...options, settings: { symbols: [BTC, 'ETH/USDT'] } });
    for (const symbol of t.settings.symbols) {
      t.throttleStop(200);
      await t.enter({ symbol });
      t.later(60_000, 5 * MINUTE_MS);
    }
    t.venue.delist();
    await t.market.instrument('ETH/USDT', true);
    t.restart();
    await reconcileAll(t.context, t.settings.symbols);
    context.expect(t.book.open('ETH')).toHaveLength(1);
    context.expect(t.notices.filter(({ code }) => code === 'delisted')).toMatchObject([{ symbol: BTC }]);
  });

  test('a delisted position alerts once a day, lets other symbols enter, and can be written off', async (context) => {
    const { expect } = context;
    const t = await liveTrader(context, { ...options, settings: { symbols: [BTC, 'ETH/USDT'] } });
    await t.enter();
    t.venue.delist();
    t.later(60_000, 5 * MINUTE_MS);
    await t.market.instrument('ETH/USDT', true);
    for (const _ of [1, 2]) expect(await reconcileAll(t.context, [BTC])).toEqual([]);
    expect(t.alerts()).toEqual(['delisted']);
    expect((await t.enter({ symbol: 'ETH/USDT' })).kind).toBe('enter');
    const { trade } = await t.close({ forget: true });
    expect(trade).toMatchObject({ exitReason: 'written_off', exitPrice: '60000' });
    expect(await t.account()).toMatchObject({ realised: trade.pnl, symbols: { [BTC]: { order: null } } });
  });

  test.for([/./, /order/i])('failures of %s are no reason to write a position off', async (match, context) => {
    const t = await liveTrader(context, options);
    await t.enter();
    t.later(60_000, 5 * MINUTE_MS);
    t.venue.failNext({ match, status: 503, times: 1000 });
    context.expect((await t.close({ forget: true })).error).toMatch(/503/);
    context.expect(await t.position()).toBeDefined();
  });
});
