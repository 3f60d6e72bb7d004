import { describe, expect, test } from 'vitest';
import { withSymbolState } from '../../src/domain/account/account.js';
import { healthOf } from '../../src/domain/account/health.js';
import { exposureOf } from '../../src/domain/account/ledger.js';
import { BusyError, ExchangeAccessError, ExchangeError } from '../../src/domain/errors.js';
import { clientId, installationOf } from '../../src/domain/orders/client-id.js';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '../../src/domain/time.js';
import { accountItem } from '../../src/steps/trading/account-item.js';
import { closePositions } from '../../src/steps/trading/close-positions.js';
import { pause } from '../../src/steps/trading/pause.js';
import { BTC, paperTrader, START } from './trader.js';

const ETH = 'ETH/USDT';
const LOST = { outcome: 'unresolved', message: 'timed out' };
const REJECTED = { outcome: 'rejected', cause: 'other', message: 'no' };
const down = async () => {
  throw new ExchangeError('down');
};
const entries = (t) => t.sent.filter(({ reduceOnly }) => !reduceOnly);

/** Answers the orders that match in the venue's place, and returns those it caught. */
function intercept(t, matches, reply, times = Number.POSITIVE_INFINITY) {
  const { send } = t.exchange;
  const caught = [];
  t.exchange.send = async (order, sendBy) =>
    matches(order) && caught.length < times && caught.push(order) ? reply : send(order, sendBy);
  return caught;
}
const isEntry = ({ reduceOnly }) => !reduceOnly;
const isStop = ({ kind }) => kind === 'stop';
const isExit = (order) => !isEntry(order) && !isStop(order);

describe('one entry a verdict', () => {
  test('concurrent deliveries, and a redrive after the position has closed, all give the first answer', async () => {
    const t = paperTrader({ protections: { cooldownCandles: 0 } });
    const plan = await t.entryPlan();
    const [first, ...others] = await Promise.all([1, 2, 3].map(() => t.execute(plan)));
    await t.exit();
    others.push(await t.execute(plan));
    t.clock.time += 10 * DAY_MS;
    others.push(await t.execute(plan));
    expect(first.kind).toBe('enter');
    expect(others).toEqual([first, first, first, first]);
    expect(entries(t)).toHaveLength(1);
  });

  test('a price that moved 2% in the debate drops the entry, even once it has come back', async () => {
    const t = paperTrader();
    const plan = await t.entryPlan();
    t.market.price = 102;
    expect(await t.execute(plan)).toMatchObject({ kind: 'hold', code: 'price_moved', numbers: { moved_bps: 200 } });
    t.market.price = 100;
    expect((await t.execute(plan)).code).toBe('price_moved');
    expect(t.sent).toEqual([]);
  });

  test('an old verdict neither enters nor exits', async () => {
    const t = paperTrader();
    const late = async (plan) => {
      t.clock.time += 16 * MINUTE_MS;
      return (await t.execute(plan)).code;
    };
    expect(await late(await t.entryPlan())).toBe('verdict_expired');
    await t.enter();
    expect(await late(await t.exitPlan())).toBe('verdict_expired');
    expect(await t.position()).toBeDefined();
  });

  test('the gates run again: a pause, or a long at 100 with a target of 95', async () => {
    const t = paperTrader();
    const [first, second] = [await t.entryPlan(), await t.entryPlan()];
    expect((await t.execute({ ...first, intent: { ...first.intent, target: 95 } })).code).toBe('bad_target');
    await pause(t.context);
    expect((await t.execute(second)).code).toBe('paused');
    expect(t.sent).toEqual([]);
  });

  test('a free balance of 73 against a minimum of 100 is skipped, never rounded up', async () => {
    const t = paperTrader({ rules: { quantityStep: '0.001', minQuantity: '0.001', minNotional: '100' } });
    t.exchange.freeQuote = async () => '73';
    expect(await t.enter()).toMatchObject({
      code: 'below_minimum',
      message: expect.stringMatching(/free balance.*minimum of 100/),
    });
    expect(t.sent).toEqual([]);
  });

  test('an exit is for the position that the judge saw, not for its successor', async () => {
    const t = paperTrader({ protections: { cooldownCandles: 0 } });
    await t.enter();
    const plan = await t.exitPlan();
    await closePositions(t.context, { symbol: BTC });
    await t.enter();
    expect((await t.execute(plan)).code).toBe('position_closed');
    expect(await t.position()).toBeDefined();
  });

  test('an order is never larger than the size that was approved', async () => {
    const t = paperTrader();
    const plan = await t.entryPlan();
    expect(plan.action.quantity).toBe('31');
    expect((await t.execute({ ...plan, action: { ...plan.action, quantity: '20' } })).quantity).toBe('20');
    expect(entries(t)).toMatchObject([{ quantity: '20' }]);
  });

  test('symbols that enter at once share the free balance', async () => {
    const t = paperTrader({ symbols: [BTC, ETH] });
    t.exchange.freeQuote = async () => '4000';
    const plans = [await t.entryPlan(), await t.entryPlan({ symbol: ETH })];
    // 31 coins at 100 leave 900, which pays for 8 and their fee.
    expect((await Promise.all(plans.map(t.execute))).map(({ quantity }) => quantity)).toEqual(['31', '8']);
  });

  test('a profit in USDT is never sized as if it were in BTC', async () => {
    const t = paperTrader();
    await t.enter();
    t.market.price = 105;
    await t.exit();
    const other = paperTrader({ symbols: ['ETH/BTC'], capital: 0.01, store: t.store });
    expect(await other.enter({ symbol: 'ETH/BTC' })).toMatchObject({ kind: 'hold', code: 'other_currency' });
    expect(other.sent).toEqual([]);
  });

  // At 10x with 5% maintenance margin, a long from 100 is liquidated at 90 / 0.95 and a short at 110 / 1.05.
  test.for([
    ['long', 0.05, 94.7368],
    ['short', 0.05, 104.762],
    ['long', 0.004, null],
  ])('a %s with a 5%% stop and a maintenance margin of %d', async ([side, margin, liquidation]) => {
    const t = paperTrader({ exchange: { market: 'perpetual', leverage: 10 }, risk: { stopAtr: 2 } });
    t.exchange.maintenanceMargin = async () => margin;
    expect(await t.enter({ side, atr: 2.5, target: side === 'long' ? 130 : 70 })).toMatchObject(
      liquidation ? { code: 'liquidation_first', numbers: { liquidation } } : { kind: 'enter', stop: '95' },
    );
  });

  test('symbols that enter at once share the exposure cap', async () => {
    const t = paperTrader({ symbols: [BTC, ETH], risk: { maxExposurePct: 40 } });
    const plans = [await t.entryPlan(), await t.entryPlan({ symbol: ETH })];
    const actions = await Promise.all(plans.map(t.execute));
    expect(actions.map(({ quantity }) => quantity)).toEqual(['31', '8']);
  });
});

describe('an order with no answer', () => {
  test('an entry that never arrived is dropped only after its deadline and the receive window', async () => {
    const t = paperTrader();
    const caught = intercept(t, isEntry, LOST);
    expect((await t.enter()).code).toBe('never_placed');
    expect(caught).toHaveLength(1);
    expect(t.clock.time - START).toBeGreaterThan(10_000 + t.exchange.receiveWindowMs);
    expect(exposureOf(await t.account()).toFixed()).toBe('0');
  });

  test('while lookups fail it stays reserved, blocks other symbols and alerts once; then it gets its stop', async () => {
    const t = paperTrader({ symbols: [BTC, ETH] });
    const plan = await t.entryPlan();
    t.exchange.lookup = down;
    expect((await t.execute(plan)).code).toBe('entry_unresolved');
    await expect(t.reconcile()).rejects.toThrow(ExchangeError);
    expect(exposureOf(await t.account()).toFixed()).toBe('3100');
    expect(healthOf(await t.account(), t.clock.time).unresolved).toEqual([BTC]);
    expect((await t.enter({ symbol: ETH })).code).toBe('order_unresolved');
    expect(t.alerts()).toEqual(['unresolved_order']);

    t.exchange.lookup = t.paper.lookup;
    expect(healthOf(await t.reconcile(), t.clock.time)).toEqual({ unresolved: [], unprotected: [], locks: [] });
    expect(await t.paper.openOrders(BTC)).toHaveLength(1);
    expect((await t.execute(plan)).kind).toBe('enter');
  });

  test('lookups that find nothing are not believed while the balance shows the fill', async () => {
    const t = paperTrader();
    t.exchange.send = (order, sendBy) => t.paper.send(order, sendBy).then(() => LOST);
    t.exchange.lookup = async (order) => (t.clock.time < START + 5 * MINUTE_MS ? null : t.paper.lookup(order));
    expect((await t.enter()).code).toBe('entry_unresolved');
    t.clock.time += 5 * MINUTE_MS;
    expect((await t.reconcile()).positions[BTC].quantity).toBe('31');
  });

  test('a lost stop or exit gets a new claim, under a new id', async () => {
    const t = paperTrader();
    const lost = [intercept(t, isStop, LOST, 1), intercept(t, isExit, LOST, 1)];
    await t.enter();
    expect(await t.paper.openOrders(BTC)).toHaveLength(1);
    expect((await t.exit()).kind).toBe('exit');
    expect(new Set([...lost.flat(), ...t.sent].map(({ clientId }) => clientId)).size).toBe(5);
  });
});

describe('no position without a stop', () => {
  test('an exit that is refused puts the stop back, and is tried again later', async () => {
    const t = paperTrader();
    await t.enter();
    intercept(t, isExit, REJECTED, 3);
    expect((await t.exit()).code).toBe('exit_pending');
    expect(await t.paper.openOrders(BTC)).toHaveLength(1);
    t.clock.time += MINUTE_MS;
    await t.reconcile();
    expect(await t.trades()).toMatchObject([{ exitReason: 'judge' }]);
    expect(t.alerts()).toEqual(['unresolved_order']);
  });

  test('when both the stop and the exit are refused it says so once, and keeps trying', async () => {
    const t = paperTrader();
    const { send } = t.exchange;
    intercept(t, ({ reduceOnly }) => reduceOnly, REJECTED);
    await t.enter();
    for (let minute = 0; minute < 5; minute++) {
      t.clock.time += MINUTE_MS;
      expect(healthOf(await t.reconcile(), t.clock.time).unprotected).toEqual([BTC]);
    }
    expect(t.alerts()).toEqual(['no_stop', 'unresolved_order', 'no_stop']);
    t.exchange.send = send;
    t.clock.time += MINUTE_MS;
    expect((await t.reconcile()).positions).toEqual({});
  });

  test('a stop that rests but does not fire is replaced by an exit', async () => {
    const t = paperTrader();
    await t.enter();
    const quote = t.market.quote;
    t.context.market = { ...t.market, quote: async () => ({ ...(await quote()), bid: 96, ask: 96 }) };
    await t.reconcile();
    expect(await t.trades()).toMatchObject([{ exitReason: 'stop' }]);
  });

  test.for(['lookup', 'holding'])('a failing %s never means flat', async (query) => {
    const t = paperTrader();
    await t.enter();
    t.exchange[query] = down;
    await expect(t.reconcile()).rejects.toThrow('down');
    expect((await t.position()).quantity).toBe('31');
    expect(t.sent).toHaveLength(2);
  });

  test('a stop is restored, and a position closed, while prices and balances cannot be read', async () => {
    const t = paperTrader();
    await t.enter();
    await t.paper.cancel(t.sent[1]);
    t.exchange.holding = down;
    t.context.market = { timeframe: '1h', quote: down, instrument: down, reading: down };
    await expect(t.reconcile()).rejects.toThrow('down');
    expect(await t.paper.openOrders(BTC)).toHaveLength(1);
    expect((await closePositions(t.context, { all: true })).results).toMatchObject([
      { trade: { exitReason: 'close' } },
    ]);
  });

  test('a balance that lags is no sale, but coins that stay gone are booked at the mark', async () => {
    const t = paperTrader();
    await t.enter();
    t.exchange.holding = async () => '0';
    await t.reconcile();
    expect(await t.paper.openOrders(BTC)).toHaveLength(1);
    t.clock.time += MINUTE_MS;
    await t.reconcile();
    expect(await t.trades()).toMatchObject([{ exitReason: 'by_hand', exitPrice: '100' }]);
  });

  test('a sale by hand that the balance shows in two steps is booked whole at its fill', async () => {
    const t = paperTrader();
    await t.enter();
    const sale = { venueId: 'web', time: START + MINUTE_MS, side: 'sell', quantity: '20', price: '110', feeQuote: '0' };
    t.exchange.fills = async (_symbol, since) => (since < sale.time ? [sale] : []);
    for (const holding of ['26', '11']) {
      t.clock.time += 2 * MINUTE_MS;
      t.exchange.holding = async () => holding;
      await t.reconcile();
    }
    expect((await t.position()).closed).toMatchObject({ quantity: '20', cost: '2200' });
  });

  test("a cancelled stop that the venue forgets does not make the user's earlier sale the position's", async () => {
    const t = paperTrader();
    let own = 500;
    t.exchange.holding = async () => String(own + Number(await t.paper.holding(BTC)));
    await t.enter();
    own -= 50;
    const sale = { venueId: 'own', time: START + MINUTE_MS, side: 'sell', quantity: '50', price: '100', feeQuote: '5' };
    t.exchange.fills = async (_symbol, since) => (since < sale.time ? [sale] : []);
    t.exchange.lookup = (order) =>
      t.paper.lookup(order).then((state) => (isStop(order) && state.status === 'done' ? null : state));
    t.clock.time += 5 * MINUTE_MS;
    expect(await t.exit()).toMatchObject({ kind: 'exit', quantity: '31' });
    expect(await t.paper.holding(BTC)).toBe('0');
  });

  test('a refused key alerts once for all symbols, and is not retried', async () => {
    const t = paperTrader({ symbols: [BTC, ETH] });
    await t.enter();
    await t.enter({ symbol: ETH });
    t.exchange.lookup = () => Promise.reject(new ExchangeAccessError('bad key'));
    for (const symbol of [BTC, BTC, ETH]) await expect(t.reconcile(symbol)).rejects.toThrow('bad key');
    expect(t.alerts()).toEqual(['key_rejected']);
    expect(t.clock.time).toBe(START);
  });
});

describe('crashes and leases', () => {
  test('a crash after any write loses no record and doubles none', async () => {
    for (let crashAt = 1, crashed = true; crashed; crashAt++) {
      const t = paperTrader();
      await t.enter();
      const { store } = t;
      let writes = 0;
      const put = async (...write) => {
        if (writes >= crashAt) throw new Error('dead');
        const written = await store.put(...write);
        if (++writes === crashAt) throw new Error('dead');
        return written;
      };
      t.context.store = { get: (...read) => store.get(...read), put };
      const plan = await t.exitPlan();
      crashed = await t.execute(plan).then(
        () => false,
        () => true,
      );
      t.context.store = store;
      expect(await t.execute(plan)).toMatchObject({ kind: 'exit', quantity: '31' });
      expect(await t.trades()).toMatchObject([{ pnl: '-6.2' }]);
      expect(await t.costs()).toHaveLength(2);
      expect(await t.account()).toMatchObject({ realised: '-6.2', kelly: [{}] });
    }
  });

  test('a store that fails for a few seconds after the fill does not leave the stop to the next pass', async () => {
    const t = paperTrader();
    const put = t.store.put.bind(t.store);
    t.store.put = async (...write) => {
      if (write[0].name === 'account' && t.sent.length > 0 && t.clock.time < START + 3000) throw new Error('throttled');
      return put(...write);
    };
    expect((await t.enter()).kind).toBe('enter');
    expect(await t.paper.openOrders(BTC)).toHaveLength(1);
  });

  test('a store that stays down after the fill is an alert, sent past it and only once', async () => {
    const t = paperTrader();
    const put = t.store.put.bind(t.store);
    t.store.put = async (...write) => {
      if (write[0].name === 'account' && t.sent.length > 0) throw new Error('no space');
      return put(...write);
    };
    await expect(t.enter()).rejects.toThrow('no space');
    await expect(t.reconcile()).rejects.toThrow('no space');
    expect(t.notices).toMatchObject([{ code: 'no_stop', message: expect.stringContaining('no space') }]);
  });

  test("a clock set back an hour makes nobody wait for a dead worker's lease or its order's deadline", async () => {
    const t = paperTrader();
    const { send } = t.exchange;
    await new Promise((dying) => {
      t.exchange.send = (order, sendBy) => (isStop(order) ? new Promise(() => dying()) : send(order, sendBy));
      t.enter();
    });
    t.exchange.send = send;
    t.clock.time -= HOUR_MS;
    await t.reconcile();
    expect(await t.paper.openOrders(BTC)).toHaveLength(1);
    expect(t.clock.time).toBeLessThan(START - HOUR_MS + MINUTE_MS);
  });

  test('nor does it put off an exit that is waiting for its next try', async () => {
    const t = paperTrader();
    await t.enter();
    intercept(t, isExit, REJECTED, 3);
    await t.exit();
    t.clock.time -= HOUR_MS;
    expect((await t.reconcile()).positions).toEqual({});
  });

  test('closing 20 positions takes a few writes of the account, and none is refused', async () => {
    const symbols = Array.from({ length: 20 }, (_, coin) => `C${coin}/USDT`);
    const t = paperTrader({ symbols });
    for (const symbol of symbols) await t.enter({ symbol });
    const put = t.store.put.bind(t.store);
    const writes = [];
    t.store.put = async (collection, ...write) => {
      await new Promise(setImmediate);
      const written = await put(collection, ...write);
      if (collection.name === 'account') writes.push(written);
      return written;
    };
    const { results } = await closePositions(t.context, { all: true });
    expect(results.filter(({ trade }) => trade)).toHaveLength(20);
    expect(writes).not.toContain(false);
    expect(writes.length).toBeLessThan(30);
  });

  test('`close` stores its request while another worker keeps the symbol, which then exits', async () => {
    const t = paperTrader();
    await t.enter();
    const lease = (until) =>
      accountItem(t.store).update((account) =>
        withSymbolState(account, BTC, { lease: until && { holder: 'other', until } }),
      );
    const sleep = t.clock.sleep.bind(t.clock);
    t.clock.sleep = (ms) => sleep(ms).then(() => lease(t.clock.time + 20_000));
    await t.clock.sleep(0);
    expect((await closePositions(t.context, { all: true })).results[0].error).toMatch(/tries again/);
    await lease(null);
    await t.reconcile();
    expect(await t.trades()).toMatchObject([{ exitReason: 'close' }]);
  });

  test('a lease that stays held is a BusyError', async () => {
    const t = paperTrader();
    const plan = await t.entryPlan();
    const account = await t.account();
    const renewed = () => ({ [BTC]: { lease: { holder: 'other', until: t.clock.time + 20_000 }, outbox: [] } });
    t.store.get = async () => ({ value: { ...account, symbols: renewed() }, version: 1 });
    await expect(t.execute(plan)).rejects.toThrow(BusyError);
  });
});

test('an order id fits every venue, and tells installations and modes apart', () => {
  const id = (mode) => clientId('abcd1234', { mode, market: 'spot' }, Date.UTC(2070, 0), 1e9);
  expect(id('live')).toMatch(/^[A-Za-z][A-Za-z\d]{1,31}$/);
  expect(new Set(['paper', 'demo', 'live'].map(id)).size).toBe(3);
  expect([id('live'), 'web_1234567890abcdef', ''].map(installationOf)).toEqual(['abcd1234', null, null]);
});

test("a lost stop is replaced by the worker that sent it, even with OKX's receive window of 30 seconds", async () => {
  const trading = paperTrader();
  const { send } = trading.exchange;
  let lost = 0;
  trading.exchange.receiveWindowMs = 30_000;
  trading.exchange.send = async (order, sendBy) =>
    order.kind === 'stop' && lost++ === 0 ? { outcome: 'unresolved', message: 'lost' } : send(order, sendBy);
  await trading.enter();
  expect(await trading.paper.openOrders(BTC)).toHaveLength(1);
  expect(trading.alerts()).toEqual([]);
});
