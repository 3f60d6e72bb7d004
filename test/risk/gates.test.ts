import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parseSettings } from '../../src/config/parse-settings.js';
import { NEW_ACCOUNT } from '../../src/domain/account/account.js';
import { gateEntry } from '../../src/domain/risk/gates.js';
import { kelly } from '../../src/domain/risk/kelly.js';
import { ruleOn } from '../../src/domain/risk/plan.js';
import { trailedStop } from '../../src/domain/risk/stops.js';
import { openPosition } from '../support/positions.js';

const FREE = { feeBps: 0, slippageBps: 0 };
const instrument = {
  quantityStep: '0.0001',
  priceStep: '0.01',
  minQuantity: '0.0001',
  maxQuantity: null,
  minNotional: '0',
};
const conditions = (settings = {}, more = {}) => ({
  symbol: 'BTC/USDT',
  price: 100,
  account: NEW_ACCOUNT,
  instrument,
  now: 0,
  settings: parseSettings({ exchange: FREE, ...settings }),
  ...more,
});
const gate = (intent = {}, settings = {}, more = {}) =>
  gateEntry(
    { side: 'long', confidence: 72, target: 130, regime: 'RANGING', atr: 0.5, reason: '', ...intent },
    conditions(settings, more),
  );

describe('sizing', () => {
  it.each([
    [81, '100', '98.5'],
    [80, '75', '97'],
    [60, '75', '97'],
    [59.9, '50', '95'],
    [40, '50', '95'],
  ])('on the table profile, confidence %d buys %s with a stop at %s', (confidence, quantity, stop) => {
    const action = gate({ confidence, atr: 9, regime: 'TRENDING' }, { risk: { profile: 'table' } });
    expect(action).toMatchObject({ kind: 'enter', quantity, stop, proposal: { trails: false } });
  });

  it.each([
    ['1% of equity over a 3% stop', {}, {}, '33.3333', '97', 'risk_budget'],
    ['five ATRs when they are wider', { atr: 1 }, {}, '20', '95', 'risk_budget'],
    ['half, on a stop 1.5 times as wide, when volatile', { regime: 'VOLATILE' }, {}, '11.1111', '95.5', 'risk_budget'],
    ["the symbol's allocation", {}, { symbols: ['BTC/USDT', 'ETH/USDT', 'SOL/USDT'] }, '25', '97', 'table'],
    ['the exposure cap', {}, { risk: { maxExposurePct: 10 } }, '10', '97', 'exposure'],
    ['a short with its stop above', { side: 'short', target: 80 }, {}, '33.3333', '103', 'risk_budget'],
    // 100 at risk over a 3% stop and 0.24% of costs.
    ['less when trading costs', {}, { exchange: {} }, '30.8641', '97', 'risk_budget'],
    // Kelly is 0.4 - 0.6 / 1.6 = 2.5%. A quarter of it is 62.50 at risk, over a 5% stop.
    ['quarter Kelly on a thin edge', { confidence: 40, target: 108 }, {}, '12.5', '95', 'kelly'],
  ])('takes %s', (_name, intent, settings, quantity, stop, code) => {
    expect(gate(intent, settings)).toMatchObject({ kind: 'enter', quantity, stop, code });
  });

  it('blends scored trades with a prior worth 30', () => {
    // Wins: 15 × 2 from the prior and 5 × 4 scored. Losses: 15 and 15, of 1 each.
    const results = [...Array(5).fill({ r: 4 }), ...Array(15).fill({ r: -1 })];
    const { winRate, payoff, share } = kelly(results, 90, 2);
    expect([winRate, payoff]).toEqual([0.4, 2.5]);
    expect(share).toBeCloseTo(0.16, 12);
  });

  it('trails eight ATRs behind the best close and never loosens', () => {
    const { risk } = parseSettings({});
    expect([trailedStop('long', 97, 120, 2, risk), trailedStop('long', 97, 120, 9, risk)]).toEqual([104, 97]);
    expect([trailedStop('short', 103, 80, 2, risk), trailedStop('short', 103, 80, 9, risk)]).toEqual([96, 103]);
  });

  it('leaves a stop that trailed more closely where it is, until the trend has moved on', () => {
    const { risk } = parseSettings({});
    expect([120, 124, 125].map((best) => trailedStop('long', 108, best, 2, risk))).toEqual([108, 108, 109]);
  });
});

describe('the gates', () => {
  const losses = Array.from({ length: 60 }, (_, index) => ({ id: `${index}`, r: -1 }));
  it.each([
    ['TRENDING', null],
    ['TRENDING', 100.1],
    ['VOLATILE', null],
  ])('pass a trend trade in %s with a target of %s, after any losing streak', (regime, target) => {
    const action = gate({ regime, target }, {}, { account: { ...NEW_ACCOUNT, kelly: losses } });
    expect(action).toMatchObject({ kind: 'enter', code: 'risk_budget', proposal: { trails: true } });
  });

  it.each([
    ['low_confidence', { confidence: 39.9 }],
    ['unclear_regime', { regime: 'UNCLEAR' }],
    ['no_target', { target: null }],
    ['no_target', { target: null, regime: 'TRENDING' }, { risk: { profile: 'table' } }],
    ['bad_target', { target: 95 }],
    ['bad_target', { target: 95, regime: 'TRENDING' }],
    ['reward_risk', { target: 104.4 }],
    // 1.6 before costs; (4.8 - 0.24) / 3.24 after.
    ['reward_risk', { target: 104.8 }, { exchange: {} }],
    ['stop_too_wide', { atr: 45, target: 900 }],
    ['stop_too_wide', { atr: 5, target: 900 }, { exchange: { market: 'perpetual', leverage: 10 } }],
    ['no_edge', {}, {}, { account: { ...NEW_ACCOUNT, kelly: losses } }],
    ['paused', {}, {}, { account: { ...NEW_ACCOUNT, paused: true } }],
    ['below_minimum', {}, { capital: 219 }, { instrument: { ...instrument, minNotional: '100' } }],
    // The entry of 101 would pass, but its stop at 97.97 could not be placed.
    ['below_minimum', {}, { capital: 303 }, { instrument: { ...instrument, minNotional: '100' } }],
  ])('hold with %s', (code, intent, settings = {}, more = {}) => {
    expect(gate(intent, settings, more)).toMatchObject({
      kind: 'hold',
      code,
      quantity: null,
      proposal: { price: 100 },
    });
  });
});

const rule = (verdict, { position = null, shown = position, regime = 'TRENDING', atr = 1 }, given) => {
  const account = {
    ...given.account,
    positions: { ...given.account.positions, ...(position && { 'BTC/USDT': position }) },
  };
  const briefing = { position: shown, snapshot: { regime: { name: regime }, facts: { atr } } };
  return ruleOn({ reason: '', ...verdict }, briefing, { ...given, account }).action;
};

describe('a verdict', () => {
  const position = openPosition();
  const perpetual = { exchange: { market: 'perpetual' } };
  it.each([
    ['SELL on spot with nothing held', 'SELL', 90, {}, {}, 'hold', 'nothing_to_sell'],
    ['SELL on a perpetual', 'SELL', 90, {}, perpetual, 'enter', 'risk_budget'],
    ['SELL at 40 in an unclear regime', 'SELL', 40, { position, regime: 'UNCLEAR' }, {}, 'exit', 'judge'],
    ['SELL below 40', 'SELL', 39, { position }, {}, 'hold', 'low_confidence'],
    ['BUY on an open long', 'BUY', 90, { position }, {}, 'hold', 'position_open'],
    [
      'SELL of a long that has been stopped since',
      'SELL',
      90,
      { shown: position },
      perpetual,
      'hold',
      'position_changed',
    ],
  ])('%s', (_name, signal, confidence, market, settings, kind, code) => {
    expect(rule({ signal, confidence, target: 70 }, market, conditions(settings))).toMatchObject({ kind, code });
  });

  it('exits while the account is paused', () => {
    const paused = conditions({}, { account: { ...NEW_ACCOUNT, paused: true } });
    expect(rule({ signal: 'SELL', confidence: 40, target: null }, { position }, paused).kind).toBe('exit');
  });

  it('exceeds no limit, however wild it is', () => {
    const between = (min, max) => fc.double({ min, max, noNaN: true });
    const spread = (min, max) => fc.integer({ min: 0, max: 1e6 }).map((step) => min + ((max - min) * step) / 1e6);
    const variants = ['adaptive', 'table'].flatMap((profile) =>
      [1, 5].map((leverage) =>
        conditions({
          symbols: ['BTC/USDT', 'ETH/USDT'],
          risk: { profile },
          exchange: { market: 'perpetual', leverage },
        }),
      ),
    );
    let entries = 0;
    fc.assert(
      fc.property(
        fc.record({
          signal: fc.constantFrom('BUY', 'SELL', 'HOLD'),
          confidence: fc.oneof(spread(0, 100), fc.double()),
          multiple: fc.oneof(spread(0, 3), fc.double(), fc.constant(null)),
          regime: fc.constantFrom('TRENDING', 'RANGING', 'VOLATILE', 'UNCLEAR'),
          price: spread(-6, 6).map((power) => 10 ** power),
          atrShare: fc.oneof(spread(0, 0.05), between(0, 2)),
          realised: fc.integer({ min: -12_000, max: 50_000 }),
          held: fc.integer({ min: 1, max: 12_000 }),
          results: fc.array(between(-5, 50), { maxLength: 100 }),
          base: fc.constantFrom(...variants),
        }),
        ({ signal, confidence, multiple, regime, price, atrShare, realised, held, results, base }) => {
          const other = openPosition({
            symbol: 'ETH/USDT',
            quantity: `${held}`,
            entryPrice: '1',
            mark: 1,
            stop: '0.97',
          });
          const account = {
            ...NEW_ACCOUNT,
            realised: `${realised}`,
            positions: { 'ETH/USDT': other },
            kelly: results.map((r) => ({ r })),
          };
          const given = { ...base, price, account, instrument: { ...instrument, priceStep: '0.000000000001' } };
          const target = multiple === null ? null : price * multiple;
          const action = rule({ signal, confidence, target }, { regime, atr: atrShare * price }, given);
          if (action.kind === 'hold') return;
          entries++;
          const equity = (10_000 + realised) * (1 + 1e-9);
          const notional = action.quantity * price;
          const loss = (signal === 'BUY' ? 1 : -1) * (price - action.stop) * action.quantity;
          expect(confidence >= 40 && regime !== 'UNCLEAR' && notional > 0 && loss > 0 && action.stop > 0).toBe(true);
          expect(notional).toBeLessThanOrEqual((equity / 2) * (confidence > 80 ? 1 : confidence >= 60 ? 0.75 : 0.5));
          expect(notional + held).toBeLessThanOrEqual(equity);
          if (base.settings.risk.profile === 'adaptive')
            expect(loss + 0.0024 * notional).toBeLessThanOrEqual(equity / 100);
        },
      ),
      { seed: 2, numRuns: 6000 },
    );
    expect(entries).toBeGreaterThan(100);
  });
});
