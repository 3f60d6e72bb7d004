import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { statusText } from '../../src/cli/operate/status-text.js';
import { parseSettings } from '../../src/config/parse-settings.js';
import { NEW_ACCOUNT, withSymbolState } from '../../src/domain/account/account.js';
import { openRiskOf } from '../../src/domain/account/ledger.js';
import { openPosition as fill } from '../../src/domain/orders/open-position.js';
import { reviewEntry } from '../../src/domain/orders/review-entry.js';
import { gateEntry } from '../../src/domain/risk/gates.js';
import { ACCOUNT, ACCOUNT_KEY } from '../../src/ports/collections.js';
import { readStatus } from '../../src/steps/trading/status.js';
import { testContext } from '../support/context.js';
import { openPosition } from '../support/positions.js';

const FREE = { feeBps: 0, slippageBps: 0 };
const RULES = { quantityStep: '0.0001', priceStep: '0.0001', minQuantity: '0', maxQuantity: null, minNotional: '0' };
const coins = (count) => Array.from({ length: count }, (_, index) => `C${index}/USDT`);
/** Its stop is 10% away. */
const INTENT = { side: 'long', confidence: 72, target: 140, regime: 'TRENDING', atr: 2, reason: '' };
const settingsOf = (count, risk, more) =>
  parseSettings({ symbols: coins(count), exchange: FREE, risk: { maxOpenRiskPct: 4, ...risk }, ...more });
const gate = (settings, more = {}, intent = {}) =>
  gateEntry(
    { ...INTENT, ...intent },
    { symbol: 'C0/USDT', price: 100, account: NEW_ACCOUNT, instrument: RULES, now: 0, settings, ...more },
  );
const holding = (...positions) => ({
  ...NEW_ACCOUNT,
  positions: Object.fromEntries(
    positions.map((position, index) => {
      const symbol = `C${index + 1}/USDT`;
      return [symbol, openPosition({ symbol, quantity: '10', entryPrice: '100', ...position })];
    }),
  ),
});

describe('open risk', () => {
  // Costs are 0.24% of the higher price.
  it.each([
    ['a long, from its entry whatever its mark', [{ stop: '90', mark: 130 }], 102.4],
    ['a short, whose exit costs more than its entry', [{ side: 'short', stop: '110' }], 102.64],
    ['the costs, on a stop at the entry', [{ stop: '100' }], 2.4],
    ['no credit for a stop that has locked in a profit', [{ stop: '150' }, { stop: '90' }], 102.4],
  ])('counts %s', (_name, positions, risk) => {
    expect(openRiskOf(holding(...positions), parseSettings({}))).toBeCloseTo(risk, 9);
  });
});

it('status shows the risk at the stops and the caps', async () => {
  const context = testContext({ settings: { symbols: coins(3), risk: { maxPositions: 2 } } });
  await context.store.set(ACCOUNT, ACCOUNT_KEY, holding({ stop: '90' }, { stop: '150' }));
  const status = await readStatus(context);
  expect(status).toMatchObject({
    openRisk: '102.4',
    maxOpenRiskPct: 3,
    maxPositions: 2,
    positions: [{ risk: '102.4' }, { risk: '0' }],
  });
  expect(statusText(status, [])).toContain('102.40 at the stops, 1.02% of equity (cap 3%), in 2 of 2 positions');
});

describe('an entry', () => {
  it.each([
    ['a tenth of the budget among ten symbols', 10, {}, '4', 'risk_share'],
    ['no more than 1% however large its share', 2, {}, '10', 'risk_budget'],
    ['a fifth where five can be held at once', 20, { maxPositions: 5 }, '8', 'risk_share'],
    ['the share that its allocation states', 10, { allocationPct: { 'C0/USDT': 20 } }, '8', 'risk_share'],
    // 40 at risk over the table's 3% stop would buy more than 75% of a tenth.
    ["the table's size, if that is within a cap set for it", 10, { profile: 'table' }, '7.5', 'table'],
    ["less than the table's size, if not", 10, { profile: 'table', maxOpenRiskPct: 1.5 }, '5', 'risk_share'],
  ])('takes %s', (_name, count, risk, quantity, code) => {
    expect(gate(settingsOf(count, risk))).toMatchObject({ kind: 'enter', quantity, code });
  });

  it('has no cap on the table profile unless one is set', () => {
    const settings = settingsOf(2, { profile: 'table', maxOpenRiskPct: undefined });
    const action = gate(settings, { account: holding({ stop: '10' }) });
    expect(action).toMatchObject({ kind: 'enter', quantity: '37.5', numbers: { open_risk_pct: 10.13 } });
    expect(action.numbers).not.toHaveProperty('max_open_risk_pct');
  });

  it('takes the room that is left, less 0.5% for a worse fill, and reports the total', () => {
    expect(gate(settingsOf(2), { account: holding({ stop: '68' }) })).toMatchObject({
      quantity: '7.9601',
      code: 'open_risk',
      numbers: { at_risk: 79.6, open_risk_pct: 4, max_open_risk_pct: 4 },
    });
  });

  it.each([
    ['open_risk_cap', 'positions from larger settings fill the budget', {}, [{ stop: '50' }]],
    ['open_risk_cap', 'less than half of the trade fits', {}, [{ stop: '64' }]],
    ['max_positions', 'every place is taken', { maxPositions: 2 }, [{ stop: '120' }, { stop: '120' }]],
  ])('holds with %s when %s', (code, _why, risk, positions) => {
    expect(gate(settingsOf(3, risk), { account: holding(...positions) })).toMatchObject({ kind: 'hold', code });
  });

  describe('of a small account', () => {
    const instrument = { ...RULES, quantityStep: '0.01', minNotional: '20' };
    it("takes the exchange's smallest order, with room for the price to move", () => {
      // Its share buys 16. At a stop of 90, less 1%, the minimum of 20 needs 0.2245 coins.
      const action = gate(settingsOf(10, {}, { capital: 400 }), { instrument });
      expect(action).toMatchObject({ kind: 'enter', quantity: '0.23', code: 'exchange_minimum' });
    });

    it.each([
      ['the risk allowed a trade', { riskPerTradePct: 0.5 }, NEW_ACCOUNT],
      ['the budget', {}, holding({ quantity: '1', stop: '86' })],
    ])('does not pass %s for it', (_name, risk, account) => {
      expect(gate(settingsOf(10, risk, { capital: 400 }), { instrument, account }).code).toBe('below_minimum');
    });
  });
});

it('never passes the cap at a claim, or by a fill within the slippage limit, in any order of events', () => {
  const spread = (min, max) => fc.integer({ min: 0, max: 1000 }).map((step) => min + ((max - min) * step) / 1000);
  const event = fc.record({
    coin: fc.integer({ min: 0, max: 7 }),
    /** Runs may come from configs that list fewer symbols, and so ask for larger shares. */
    listed: fc.constantFrom(1, 3, 8),
    side: fc.constantFrom('long', 'short'),
    regime: fc.constantFrom('TRENDING', 'RANGING', 'VOLATILE'),
    atr: spread(0.1, 6),
    slip: spread(0.995, 1.005),
    filled: fc.constantFrom(1, 1, 0.4),
    trail: fc.option(spread(0, 0.3)),
  });
  const terms = fc.record({
    profile: fc.constantFrom('adaptive', 'table'),
    maxOpenRiskPct: spread(0.5, 5),
    maxPositions: fc.constantFrom(undefined, 1, 3),
    minNotional: fc.constantFrom('0', '100', '500'),
  });
  const codes = new Set();
  const property = fc.property(terms, fc.array(event, { minLength: 20 }), ({ minNotional, ...risk }, events) => {
    const all = settingsOf(8, risk, { exchange: { market: 'perpetual' } });
    const instrument = { ...RULES, minNotional };
    let account = NEW_ACCOUNT;
    for (const { coin, listed, side, regime, atr, slip, filled, trail } of events) {
      const symbol = all.symbols[coin];
      const [position, order] = [account.positions[symbol], account.symbols[symbol]?.order];
      if (position) {
        const { [symbol]: _closed, ...others } = account.positions;
        const stop = `${position.stop * (position.side === 'long' ? 1 + trail : 1 - trail)}`;
        account = { ...account, positions: trail === null ? others : { ...others, [symbol]: { ...position, stop } } };
      } else if (order) {
        const quantity = order.quantity * filled;
        const state = { filled: `${quantity}`, cost: `${quantity * 100 * slip}`, feeQuote: '0', feeBase: '0', time: 0 };
        account = withSymbolState(fill(account, order, state), symbol, { order: null });
      } else {
        const settings = { ...all, symbols: [symbol, ...all.symbols.filter((s) => s !== symbol)].slice(0, listed) };
        const intent = { ...INTENT, side, regime, atr, target: side === 'long' ? 400 : 1 };
        const plan = { id: 'p', symbol, decidedAt: 0, decisionPrice: 100, expiresAt: 1, action: { quantity: null } };
        const quote = { bid: 100, ask: 100 };
        const venue = { holding: '0', freeQuote: '1000000', openOrders: [], accountId: null, maintenanceMargin: null };
        const claimant = { installation: 'property', settings, now: 0 };
        account = reviewEntry(account, plan, intent, { ...venue, quote, instrument }, claimant);
        const { order: claimed, outbox } = account.symbols[symbol];
        codes.add((claimed?.entry ?? outbox.at(-1)).action.code);
      }

      const pending = Object.values(account.symbols).flatMap(({ order }) =>
        order ? [{ ...order.entry.action, quantity: order.quantity, entryPrice: order.arrivalPrice }] : [],
      );
      const trades = [...Object.values(account.positions), ...pending];
      const losses = trades.map(({ side, quantity, entryPrice, stop }) => {
        const [paid, got] = side === 'long' ? [entryPrice, stop] : [stop, entryPrice];
        return quantity * Math.max(0, paid * 1.0012 - got * 0.9988);
      });
      expect(losses.reduce((a, b) => a + b, 0)).toBeLessThanOrEqual(100 * risk.maxOpenRiskPct + 1e-6);
      expect(trades.length).toBeLessThanOrEqual(risk.maxPositions ?? 8);
    }
  });
  fc.assert(property, { seed: 4, numRuns: 300 });
  const binding = ['risk_share', 'exchange_minimum', 'open_risk', 'open_risk_cap', 'max_positions'];
  expect([...codes]).toEqual(expect.arrayContaining(binding));
});
