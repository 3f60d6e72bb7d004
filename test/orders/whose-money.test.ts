import Big from 'big.js';
import { describe, test } from 'vitest';
import { withPosition } from '../../src/domain/account/account.js';
import { ExchangeError, WrongAccountError } from '../../src/domain/errors.js';
import { DAY_MS, MINUTE_MS } from '../../src/domain/time.js';
import { accountItem } from '../../src/steps/trading/account-item.js';
import { PLACING, VENUE_MARKETS } from '../support/venues/venue.js';
import { liveTrader } from './live-trader.js';
import { BTC } from './trader.js';

const ETH = 'ETH/USDT';
const settings = { symbols: [BTC, ETH] };

/** As the ledger of a release that kept no account ids. */
function forgetAccountId({ store }) {
  return accountItem(store).update((account) => withPosition(account, { ...account.positions[BTC], accountId: null }));
}

describe.concurrent.for(VENUE_MARKETS)('on $id $market', (options) => {
  const spot = options.market === 'spot';

  test.for(['known', 'unknown'])(
    "a key for another account sends nothing, the ledger's account being %s",
    async (known, context) => {
      const { expect } = context;
      const t = await liveTrader(context, { ...options, settings });
      await t.enter();
      if (known === 'unknown') await forgetAccountId(t);
      const other = await liveTrader(context, { ...options, settings, balances: { BTC: '5' } });
      t.later(60_000);
      other.later(60_000);
      t.context.exchange = other.exchange;

      await expect(t.reconcile()).rejects.toThrow(WrongAccountError);
      expect((await t.enter({ symbol: ETH })).code).toBe('wrong_account');
      expect((await t.close()).error).toMatch(/sends no order/);
      expect(other.venue.requests.filter(({ method }) => method !== 'GET')).toEqual([]);
      expect([await t.trades(), t.alerts()]).toEqual([[], ['wrong_account']]);

      t.context.exchange = t.exchange;
      expect((await t.reconcile()).positions).toEqual({});
      expect((await t.enter({ symbol: ETH })).kind).toBe('enter');
    },
  );

  test('no entry is made on another account while a position is open, even before that was reconciled', async (context) => {
    const t = await liveTrader(context, { ...options, settings });
    await t.enter();
    await forgetAccountId(t);
    await t.reconcile();
    const other = await liveTrader(context, { ...options, settings });
    t.context.exchange = other.exchange;
    context.expect((await t.enter({ symbol: ETH })).code).toBe('wrong_account');
    context.expect(other.book.orders).toEqual([]);
    context.expect((await t.close({ forget: true })).trade.exitReason).toBe('written_off');
    context.expect((await t.enter({ symbol: ETH })).kind).toBe('enter');
  });

  test('a position with neither a stop nor a known account is not sold on another', async (context) => {
    const t = await liveTrader(context, options);
    t.throttleStop(200);
    await t.enter();
    await forgetAccountId(t);
    const other = await liveTrader(context, { ...options, balances: { BTC: '5' } });
    t.context.exchange = other.exchange;
    context.expect((await t.close()).error).toMatch(/sends no order/);
    context.expect(other.book.orders).toEqual([]);
  });

  test('a position closed by hand is not confused with a later one of the user', async (context) => {
    const t = await liveTrader(context, options);
    await t.enter();
    t.later(61_000);
    const { quantity } = t.book.cancel(() => true);
    t.venue.byHand.trade('sell', quantity);
    t.later(57_000, DAY_MS);
    t.venue.byHand.trade('buy', '1');
    const held = t.held();
    await t.reconcile();
    context.expect(await t.trades()).toMatchObject([{ exitReason: 'by_hand', exitPrice: '61000' }]);
    context.expect([t.held(), t.stops()]).toEqual([held, []]);
  });

  test.for([57_000, 59_000])(
    'a stop at %d on what the user has just bought is left to them',
    async (level, context) => {
      const t = await liveTrader(context, options);
      await t.enter();
      t.later(60_000);
      t.venue.byHand.cancelAll();
      t.venue.byHand.trade('buy', '1.1');
      t.venue.byHand.stop(level, { quantity: '1' });
      await t.reconcile();
      context.expect(t.stops()).toEqual([level, 58_200]);
    },
  );

  test('a removed stop that the venue has forgotten is restored, however slow the lookups are', async (context) => {
    const t = await liveTrader(context, options);
    await t.enter();
    const lookup = t.exchange.lookup.bind(t.exchange);
    t.exchange.lookup = (...asked) => t.clock.sleep(8000).then(() => lookup(...asked));
    t.book.orders.pop();
    t.later(60_000, 4 * DAY_MS);
    await t.reconcile();
    context.expect([t.stops(), t.alerts()]).toEqual([[58_200], ['no_stop']]);
  });

  test.for(spot ? ['stop', 'stop-limit', 'oco'] : ['stop', 'position'])(
    'a tighter %s set by hand is kept, and its fill ends the trade',
    async (style, context) => {
      const { expect } = context;
      const t = await liveTrader(context, options);
      await t.enter();
      t.venue.byHand.cancelAll();
      t.venue.byHand.stop(59_000, { style, takeProfit: 70_000 });
      const orders = t.book.orders.length;
      for (const _ of [1, 2]) await t.reconcile();
      expect(await t.position()).toMatchObject({ stop: '59000', exit: null });
      expect(t.book.orders).toHaveLength(orders);
      expect(t.alerts()).toContain('traded_by_hand');
      t.later(58_950);
      const { realised } = await t.reconcile();
      expect(await t.trades()).toMatchObject([{ exitReason: 'stop', exitPrice: '58950' }]);
      expect(realised).toBe(t.gained().plus(t.held().times(58_950)).toFixed());
    },
  );

  test('a stop set by hand gives way to a tighter one, and to `close`', async (context) => {
    const t = await liveTrader(context, options);
    await t.enter();
    const setByHand = (level) => [t.venue.byHand.cancelAll(), t.venue.byHand.stop(level)];
    setByHand(59_000);
    await t.reconcile();
    await t.trailTo('59200');
    context.expect(t.stops()).toEqual([59_200]);
    setByHand(59_400);
    context.expect((await t.close()).trade.exitReason).toBe('close');
    context.expect(t.stops()).toEqual([]);
  });

  test('a user who replaces the stop again and again is never told that the position is being closed', async (context) => {
    const t = await liveTrader(context, options);
    await t.enter();
    for (const level of [58_500, 58_800, 59_100, 59_400]) {
      t.venue.byHand.cancelAll();
      t.venue.byHand.stop(level);
      await t.reconcile();
    }
    context.expect(t.notices.filter(({ message }) => /being closed/.test(message))).toEqual([]);
    context.expect(t.stops()).toEqual([59_400]);
  });

  test('a looser stop set by hand is replaced, and one that is removed again comes back at its level', async (context) => {
    const t = await liveTrader(context, options);
    await t.enter();
    for (const [level, kept] of [
      [50_000, 58_200],
      [59_000, 59_000],
      [null, 59_000],
    ]) {
      t.venue.byHand.cancelAll();
      if (level) t.venue.byHand.stop(level);
      await t.reconcile();
      context.expect(t.stops()).toEqual([kept]);
    }
  });

  if (options.id !== 'binance') {
    test('a stop that the user has made smaller is replaced by one for the whole position', async (context) => {
      const t = await liveTrader(context, options);
      await t.enter();
      const [stop] = t.book.open('BTC');
      const whole = stop.quantity;
      stop.quantity = new Big('0.05');
      await t.reconcile();
      context.expect(t.book.open('BTC')).toMatchObject([{ quantity: whole }]);
      context.expect(t.alerts()).toEqual(['traded_by_hand']);
    });

    test("Tribunal's stop stays where the user tightens it, and goes back if they loosen it", async (context) => {
      const t = await liveTrader(context, options);
      await t.enter();
      for (const level of [59_000, 57_000]) {
        t.venue.byHand.moveStop(level);
        await t.reconcile();
        context.expect([t.stops(), (await t.position()).stop]).toEqual([[59_000], '59000']);
      }
      context.expect(t.alerts()).toEqual(['traded_by_hand', 'traded_by_hand']);
    });
  }

  if (!spot) {
    test('a looser stop on a position that the user has added to stays, beside the one for our share', async (context) => {
      const t = await liveTrader(context, options);
      await t.enter();
      t.venue.byHand.cancelAll();
      t.venue.byHand.trade('buy', '1');
      t.venue.byHand.stop(58_000, { style: 'position' });
      await t.reconcile();
      context.expect(t.stops()).toEqual([58_000, 58_200]);
    });

    test('a take-profit set by hand is not taken for a stop', async (context) => {
      const t = await liveTrader(context, options);
      await t.enter();
      t.venue.byHand.cancelAll();
      t.venue.byHand.stop(65_000, { style: 'take-profit' });
      await t.reconcile();
      context.expect(t.stops()).toEqual([65_000, 58_200]);
    });
    return;
  }

  test("cancelling all orders and selling some of one's own coins leaves the position, with its stop", async (context) => {
    const t = await liveTrader(context, { ...options, balances: { BTC: '5' } });
    const { quantity } = await t.enter();
    t.later(60_000);
    t.venue.byHand.cancelAll();
    t.later(60_000);
    t.venue.byHand.trade('sell', '2');
    context.expect((await t.reconcile()).positions[BTC]).toMatchObject({ quantity, others: '3' });
    context.expect([t.stops(), await t.trades()]).toEqual([[58_200], []]);
  });

  test.for(['sells the position', 'sets a stop'])(
    'a user who %s after a NO STOP alert keeps their own coins',
    async (act, context) => {
      const t = await liveTrader(context, { ...options, balances: { BTC: '5' } });
      t.throttleStop(120);
      const quantity = new Big((await t.enter()).quantity).round(t.book.step.length - 2, Big.roundDown).toFixed();
      t.later(60_000, 3 * MINUTE_MS);
      if (act === 'sets a stop') t.venue.byHand.stop(59_000, { quantity });
      else t.venue.byHand.trade('sell', quantity);
      await t.reconcile();
      t.later(57_000);
      await t.reconcile();
      context.expect(t.held().toNumber()).toBeCloseTo(5, 3);
      context.expect(await t.trades()).toHaveLength(1);
    },
  );

  test("with the user's coins at stake, no second stop is placed while the open orders cannot be read", async (context) => {
    const t = await liveTrader(context, { ...options, balances: { BTC: '5' } });
    await t.enter();
    const { quantity } = t.book.cancel(() => true);
    t.venue.byHand.stop(59_000, { quantity });
    t.exchange.openOrders = () => Promise.reject(new ExchangeError('down'));
    await context.expect(t.reconcile()).rejects.toThrow('down');
    delete t.exchange.openOrders;
    await t.reconcile();
    context.expect(t.stops()).toEqual([59_000]);
  });

  test('`close` is carried out on a position that was waiting to be sold for want of a stop', async (context) => {
    const t = await liveTrader(context, options);
    const refusal = t.venue.failNext({ match: PLACING, skip: 1, refuse: 'funds', times: 100 });
    await t.enter();
    refusal.times = 0;
    t.venue.byHand.stop(59_000);
    context.expect((await t.close()).trade.exitReason).toBe('close');
  });

  test("a stop on the user's own coins alone does not stand in for the position's", async (context) => {
    const t = await liveTrader(context, { ...options, balances: { BTC: '5' } });
    await t.enter();
    t.venue.byHand.cancelAll();
    t.venue.byHand.stop(59_000, { quantity: '5' });
    await t.reconcile();
    context.expect(t.stops()).toEqual([59_000, 58_200]);
  });

  test("of a stop set by hand on the whole balance, only the position's share is booked", async (context) => {
    const t = await liveTrader(context, { ...options, balances: { BTC: '5' } });
    const { quantity } = await t.enter();
    const paid = t.gained();
    t.venue.byHand.cancelAll();
    t.venue.byHand.stop(59_000);
    await t.reconcile();
    t.later(59_000);
    await t.reconcile();
    const [trade] = await t.trades();
    context.expect(trade.quantity).toBe(quantity);
    context.expect(Number(trade.pnl)).toBeCloseTo(quantity * 59_000 * 0.999 + paid.toNumber(), 6);
  });

  test('a stop set by hand that has partly filled is not booked a second time', async (context) => {
    const t = await liveTrader(context, options);
    await t.enter();
    t.venue.byHand.cancelAll();
    const stop = t.venue.byHand.stop(59_000, { style: 'stop-limit' });
    t.book.nextFillShare = 0.7;
    t.later(58_900);
    stop.status = 'open';
    t.later(60_000);
    await t.reconcile();
    context.expect((await t.position()).quantity).toBe(t.held().toFixed());
    context.expect(t.alerts()).toContain('no_stop');
  });

  test('a stop set by hand on a part is kept, and the rest is sold once it fills', async (context) => {
    const t = await liveTrader(context, options);
    await t.enter();
    t.venue.byHand.cancelAll();
    t.venue.byHand.stop(59_000, { quantity: '0.3' });
    await t.reconcile();
    context.expect([t.stops(), await t.trades()]).toEqual([[59_000], []]);
    context.expect(t.notices.at(-1).message).toContain('covers only 0.3');
    t.later(59_000);
    await t.reconcile();
    context.expect(await t.trades()).toMatchObject([{ exitReason: 'stop', exitPrice: '59000' }]);
    context.expect(t.held().lt(t.book.step)).toBe(true);
  });

  test('a stop that the user sets just as Tribunal restores its own is kept', async (context) => {
    const t = await liveTrader(context, options);
    await t.enter();
    t.venue.byHand.cancelAll();
    const send = t.exchange.send.bind(t.exchange);
    t.exchange.send = (order, sendBy) => {
      t.venue.byHand.stop(59_000);
      return send(order, sendBy);
    };
    await t.reconcile();
    context.expect([t.stops(), await t.trades()]).toEqual([[59_000], []]);
  });
});
