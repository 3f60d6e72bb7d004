import { describe, expect, test, vi } from 'vitest';
import { PAPER } from '../../src/adapters/paper/paper-symbol.js';
import { accountSchema } from '../../src/domain/account/account.js';
import { equityOf, exposureOf } from '../../src/domain/account/ledger.js';
import { HOUR_MS, MINUTE_MS } from '../../src/domain/time.js';
import { closePositions } from '../../src/steps/trading/close-positions.js';
import { BTC, paperTrader, START } from './trader.js';

describe('the ledger', () => {
  test('an entry costs its fee, and gets a resting stop', async () => {
    const t = paperTrader();
    expect(await t.enter()).toMatchObject({ kind: 'enter', side: 'long', quantity: '31', price: '100', stop: '97' });
    const account = accountSchema.parse(await t.account());
    expect(equityOf(account, t.settings).toFixed()).toBe('9996.9');
    expect(exposureOf(account).toFixed()).toBe('3100');
    expect(await t.paper.openOrders(BTC)).toHaveLength(1);
    expect(await t.paper.freeQuote(BTC)).toBe('6896.9');
  });

  test('a 0.05% gain with 0.1% costs is a loss, in Kelly too', async () => {
    const t = paperTrader({ exchange: { feeBps: 5 } });
    await t.enter({ regime: 'VOLATILE', target: 120 });
    const { quantity } = await t.position();
    expect(quantity).toBe('10');
    t.market.price = 100.05;
    expect(await t.exit()).toMatchObject({ kind: 'exit', quantity: '10', price: '100.05', code: 'judge' });
    // 0.50 gained, less fees of 0.50 and 0.50025, on 45 at risk.
    expect(await t.trades()).toMatchObject([{ pnl: '-0.50025', fees: '1.00025', exitReason: 'judge' }]);
    const { kelly, realised } = await t.account();
    expect(realised).toBe('-0.50025');
    expect(kelly).toEqual([{ id: '20250711-001', r: expect.closeTo(-0.50025 / 45, 10) }]);
  });

  test('a short gains when the price falls, and receives positive funding', async () => {
    const t = paperTrader({ exchange: { market: 'perpetual' } });
    expect(await t.enter({ side: 'short' })).toMatchObject({ quantity: '31', stop: '103' });
    t.market.rates = [1, 2, 3].map((hours) => ({ knownAt: START + hours * HOUR_MS, value: 0.001 }));
    t.market.candle(100, 100, 95, 96);
    await t.reconcile();
    await t.reconcile();
    expect((await t.position()).funding).toBe('2.976');
    t.market.candle(96, 96, 90, 90);
    await t.exit();
    // 310 from the price, 31 × (96 + 90) × 0.001 of funding, and fees of 3.10 and 2.79.
    expect(await t.trades()).toMatchObject([{ funding: '5.766', fees: '5.89', pnl: '309.876' }]);
    expect(await t.paper.freeQuote(BTC)).toBe('10309.876');
  });

  test('a TCA record parts the cost of the delay from the slippage', async () => {
    const t = paperTrader({ exchange: { slippageBps: 5 } });
    const plan = await t.entryPlan();
    t.clock.time += 40_000;
    t.market.price = 100.2;
    await t.execute(plan);
    expect(await t.costs()).toEqual([
      {
        orderId: t.sent[0].clientId,
        decisionId: plan.id,
        symbol: BTC,
        time: START + 40_000,
        side: 'buy',
        purpose: 'entry',
        decisionPrice: '100',
        arrivalPrice: '100.2',
        fillPrice: '100.2501',
        delayMs: 40_000,
        delayCostBps: 20,
        slippageBps: 5,
        quantity: '30',
        filledShare: 1,
        fee: '3.007503',
      },
    ]);
    expect(t.notices.map(({ kind }) => kind)).toEqual(['fill']);
  });
});

describe('a paper stop at 97', () => {
  test.for([
    ['inside a candle fills at the stop less slippage', [99, 99, 96, 98], '96.903'],
    ['that is gapped fills at the open less slippage', [90, 99, 89, 98], '89.91'],
    ['wins when the candle also reaches the target', [100, 115, 96, 114], '96.903'],
  ])('%s', async ([, candle, exitPrice]) => {
    const t = paperTrader({ exchange: { slippageBps: 10 } });
    t.market.price = 100 / 1.001;
    await t.enter();
    t.market.candle(...candle);
    t.market.candle(98, 99, 98, 99);
    await t.reconcile();
    expect(await t.trades()).toMatchObject([{ exitReason: 'stop', exitPrice, exitTime: START + HOUR_MS }]);
  });

  test('ignores a low that may have come before it was placed', async () => {
    const t = paperTrader();
    t.clock.time += 30 * MINUTE_MS;
    await t.enter();
    t.market.candle(90, 101, 90, 100);
    expect((await t.reconcile()).positions[BTC]).toBeDefined();
  });

  test('fills at the quote while the candle is still open', async () => {
    const t = paperTrader();
    await t.enter();
    t.market.price = 96.5;
    await t.reconcile();
    expect(await t.costs()).toContainEqual(
      expect.objectContaining({ purpose: 'stop', fillPrice: '96.5', slippageBps: 51.55 }),
    );
  });

  test('pays no funding after it has filled', async () => {
    const t = paperTrader({ exchange: { market: 'perpetual' } });
    await t.enter();
    t.market.rates = [1, 2, 3].map((hours) => ({ knownAt: START + hours * HOUR_MS, value: 0.001 }));
    for (const low of [99, 96, 99]) t.market.candle(100, 100, low, 100);
    await t.reconcile();
    expect(await t.trades()).toMatchObject([{ funding: '-3.1', pnl: '-102.207' }]);
  });
});

describe('exits', () => {
  test('a close has no decision before it, so a stale mark is no cost of delay', async () => {
    const t = paperTrader();
    await t.enter();
    t.clock.time += MINUTE_MS;
    t.market.price = 99;
    await closePositions(t.context, { symbol: BTC });
    expect((await t.costs())[1]).toMatchObject({ purpose: 'exit', decisionPrice: '99', delayCostBps: 0, delayMs: 0 });
  });

  test('a range trade takes its target, and leaves no stop behind', async () => {
    const t = paperTrader();
    await t.enter();
    t.market.price = 111.99;
    expect((await t.reconcile()).positions[BTC].mark).toBe(111.99);
    t.market.price = 112;
    await t.reconcile();
    expect(await t.trades()).toMatchObject([{ exitReason: 'target', exitPrice: '112', pnl: '365.428' }]);
    expect(await t.paper.openOrders(BTC)).toEqual([]);
  });

  test.for([
    ['long', [102, 115, 113, 114], [97, 107], 106],
    ['short', [98, 85, 87, 86], [103, 93], 94],
  ])(
    'a %s trend trade passes its target, and trails 8 ATR behind the best close',
    async ([side, closes, stops, last]) => {
      const t = paperTrader({ exchange: { market: 'perpetual' } });
      await t.enter({ side, regime: 'TRENDING' });
      for (const [index, close] of closes.entries()) {
        t.market.candle(close, close + 0.5, close - 0.5, close);
        // A wider ATR must not loosen the stop.
        if (index === 3) t.market.atr = 3;
        await t.reconcile();
        expect(await t.paper.openOrders(BTC)).toHaveLength(1);
      }
      t.market.candle(closes[3], Math.max(closes[3], last), Math.min(closes[3], last), last);
      await t.reconcile();
      const [trade] = await t.trades();
      expect(trade).toMatchObject({ exitReason: 'trailing_stop', exitPrice: String(stops[1]) });
      expect(trade.stops.map(({ price }) => price)).toEqual(stops);
      expect(t.alerts()).toEqual([]);
    },
  );

  test('closes that were missed still count, and a trailed level that is already passed is an exit', async () => {
    const t = paperTrader();
    await t.enter({ regime: 'TRENDING' });
    for (const close of [120, 110]) t.market.candle(close, close, close, close);
    await t.reconcile();
    expect(await t.trades()).toMatchObject([{ exitReason: 'trailing_stop', exitPrice: '110' }]);
  });
});

describe('cost', () => {
  test('reconciling a flat symbol is one read, and an unchanged position no write', async () => {
    const t = paperTrader();
    const [get, put, lookup] = [vi.spyOn(t.store, 'get'), vi.spyOn(t.store, 'put'), vi.spyOn(t.exchange, 'lookup')];
    await t.reconcile();
    expect([get, put, lookup].map(({ mock }) => mock.calls.length)).toEqual([1, 0, 0]);
    await t.enter();
    put.mockClear();
    t.clock.time += MINUTE_MS;
    t.market.price = 100.05;
    await t.reconcile();
    expect(put).not.toHaveBeenCalled();
    t.clock.time += 15 * MINUTE_MS;
    expect((await t.reconcile()).positions[BTC].mark).toBe(100.05);
  });

  test("with 100 symbols and long reasons, entries stop while the account still fits DynamoDB's 400 KB", async () => {
    const symbols = Array.from({ length: 100 }, (_, index) => `C${index}/USDT`);
    const t = paperTrader({ symbols, capital: 1e6 });
    const codes = [];
    for (const symbol of symbols)
      codes.push((await t.enter({ symbol, regime: 'TRENDING', reason: '涨'.repeat(500) })).code);
    expect(codes.indexOf('account_full')).toBeGreaterThan(70);
    for (let close = 104; close < 130; close++) {
      t.market.candle(close, close, close, close);
      for (const symbol of symbols) await t.reconcile(symbol);
    }
    expect((await t.position(symbols[0])).stops).toHaveLength(20);
    expect(Buffer.byteLength(JSON.stringify(await t.account()))).toBeLessThan(330_000);
  });

  test('the account and the paper venue do not grow with the number of trades', async () => {
    const t = paperTrader({ exchange: { feeBps: 0 }, risk: { profile: 'table' }, protections: { cooldownCandles: 0 } });
    const sizeAfter = async (trades) => {
      for (let count = 0; count < trades; count++) {
        await t.enter();
        await t.exit();
      }
      return JSON.stringify([await t.account(), await t.store.list(PAPER)]).length;
    };
    const size = await sizeAfter(110);
    expect(await sizeAfter(200)).toBeLessThan(size * 1.02);
    expect((await t.account()).kelly).toHaveLength(100);
  });
});
