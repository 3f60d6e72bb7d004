import { expect, test } from 'vitest';
import { simulatedMarket } from '../../src/adapters/replay/simulated-market.js';
import { NEW_ACCOUNT } from '../../src/domain/account/account.js';
import { hold } from '../../src/domain/risk/action.js';
import { HOUR_MS } from '../../src/domain/time.js';
import { ACCOUNT, ACCOUNT_KEY } from '../../src/ports/collections.js';
import { parseTrigger } from '../../src/steps/cycle/admit.js';
import { runDirect } from '../../src/steps/cycle/direct-runner.js';
import { readAccount } from '../../src/steps/trading/account-item.js';
import { testContext, verdictOf } from '../support/context.js';
import { at, scoredAccount } from './scored-account.js';

const LONG = { side: 'long', price: 100, stop: 96, target: 108, trails: false };
const SHORT = { side: 'short', price: 100, stop: 104, target: 92, trails: false };
const refused = (proposal, rest = {}) => ({
  code: 'no_edge',
  proposal,
  verdict: { signal: proposal.side === 'long' ? 'BUY' : 'SELL' },
  ...rest,
});

// A round trip costs 0.24% and the stop is 4% away, so R is (gain - 0.24) / 4.
test.each([
  ['the target', LONG, [[100, 109, 99, 105]], 1.94],
  ['the stop', LONG, [[100, 101, 95, 99]], -1.06],
  ['the stop, when a candle touches both', LONG, [[100, 109, 95, 105]], -1.06],
  ['the open, when the price gaps past the stop', LONG, [100, [92, 93, 91, 92]], -2.06],
  ['the open, when the price gaps past the target', LONG, [100, [112, 113, 111, 112]], 2.94],
  ["a short's target", SHORT, [[100, 101, 91, 95]], 1.94],
  ["the open, when the price gaps past a short's stop", SHORT, [100, [106, 107, 105, 106]], -1.56],
])('a refused entry ends at %s and feeds Kelly', async (_, proposal, candles, r) => {
  const scored = scoredAccount(candles);
  const decision = await scored.record(refused(proposal));
  await scored.reflectAt(8);
  await scored.reflectAt(12);
  expect(await scored.predictionOf(decision)).toMatchObject({
    actual_outcome: r > 0 ? 'missed_gain' : 'avoided_loss',
    pnl: '0',
    r,
  });
  expect((await readAccount(scored.context.store)).kelly).toEqual([{ id: decision.id, r }]);
  expect((await scored.scoreboard()).gates).toMatchObject([
    { code: 'no_edge', trades: 1, savedR: Math.max(0, -r), costR: Math.max(0, r) },
  ]);
});

const rise = Array.from({ length: 20 }, (_, step) => [100 + step, 101 + step, 100 + step, 101 + step]);
const fall = Array.from({ length: 10 }, (_, step) => [120 - step, 120 - step, 119 - step, 119 - step]);

test.each([108, null])('a trend trade with a target of %s ends at its trailing stop', async (target) => {
  // Every candle spans 1 and opens at the last close, so the ATR stays 1 and the stop trails the best close by 8.
  const scored = scoredAccount([...rise, ...fall]);
  const decision = await scored.record(refused({ ...LONG, target, trails: true }));
  for (let hours = 4; hours <= 124; hours += 12) await scored.reflectAt(hours);
  expect((await scored.predictionOf(decision)).r).toBe((12 - 0.24) / 4);
});

test.each([
  ['rules', { backend: 'rules' }, (-1 - 0.24) / 4],
  ['a model', { backend: 'ollama', model: 'any' }, null],
])('a close under the trend line ends a trend trade only as a judge on %s would', async (_judge, llm, r) => {
  const scored = scoredAccount([[100, 100, 99, 99]], { settings: { llm } });
  const decision = await scored.record(refused({ ...LONG, trails: true }));
  await scored.reflectAt(4);
  expect((await scored.predictionOf(decision)).r).toBe(r);
});

test('a perpetual pays funding', async () => {
  const scored = scoredAccount([100, 100, [100, 109, 99, 105]], {
    settings: { exchange: { market: 'perpetual' } },
    funding: [
      { knownAt: at(8), value: 0.004 },
      { knownAt: at(16), value: 0.5 },
    ],
  });
  const decision = await scored.record(refused(LONG));
  await scored.reflectAt(20);
  expect((await scored.predictionOf(decision)).r).toBe(1.84);
});

test('one runs at a time for each gate, and only those that Kelly refused reach Kelly', async () => {
  const scored = scoredAccount([100, [100, 109, 99, 105], 105, 105, 105, 105, 105, [105, 105, 90, 90]]);
  const first = await scored.record(refused(LONG));
  const second = await scored.record(refused(LONG, { hours: 4 }));
  await scored.record(refused(LONG, { hours: 4, code: 'cooldown' }));
  await scored.reflectAt(28);
  const third = await scored.record(refused(LONG, { hours: 28 }));
  await scored.reflectAt(32);

  expect(await scored.predictionOf(second)).toMatchObject({ actual_outcome: 'missed_gain', r: null, move_pct: 5 });
  expect((await readAccount(scored.context.store)).kelly).toEqual([
    { id: first.id, r: 1.94 },
    { id: third.id, r: -1.06 },
  ]);
  expect((await scored.scoreboard()).gates).toMatchObject([
    { code: 'no_edge', held: 3, trades: 2, savedR: 1.06, costR: 1.94 },
    { code: 'cooldown', held: 1, trades: 1, savedR: 0, costR: 1.94 },
  ]);
});

test.each([
  ["the judge's SELL", 'no_edge', { verdict: { signal: 'SELL', confidence: 40 } }, 0.44],
  ['nothing, when that SELL is too weak to exit on', 'no_edge', { verdict: { signal: 'SELL', confidence: 39 } }, 1.94],
  [
    'a real entry, which the gate only delayed',
    'cooldown',
    { action: { ...hold({ code: 'kelly' }), kind: 'enter' } },
    0.44,
  ],
])('it is cut short by %s', async (_, code, later, r) => {
  const scored = scoredAccount([102, [102, 109, 102, 108]]);
  const decision = await scored.record(refused(LONG, { code }));
  await scored.record({ hours: 4, price: 102, ...later });
  await scored.reflectAt(8);
  expect((await scored.predictionOf(decision)).r).toBe(r);
});

test('a long with its target below the price is no trade to follow', async () => {
  const scored = scoredAccount([100, 100, 100, 100, 100, 98]);
  const decision = await scored.record(refused({ ...LONG, target: 95 }, { code: 'bad_target' }));
  await scored.reflectAt(24);
  expect(await scored.predictionOf(decision)).toMatchObject({ actual_outcome: 'avoided_loss', r: null });
});

test('through the cycle, a shadow trade that wins gives Kelly its edge back', async () => {
  const phases = [
    { days: 100, driftPct: 0.8 },
    { days: 5, driftPct: -1.5 },
    { days: 20, driftPct: 0.8 },
  ];
  // Kelly judges range trades, so every market is taken for a range.
  const settings = { regime: { trendingAdx: 100, rangingAdx: 100 }, risk: { stopAtr: 2 } };
  const base = testContext({ settings, history: simulatedMarket({ seed: 1, volatilityPct: 1, phases }) });
  const judge = async (briefing) => verdictOf(briefing, { confidence: 40, target: briefing.price * 1.085 });
  const context = { ...base, committee: { ...base.committee, judge } };
  const losses = [{ id: 'earlier', r: -1 }];
  await context.store.set(ACCOUNT, ACCOUNT_KEY, { ...NEW_ACCOUNT, kelly: losses });

  const actions = [];
  while (actions.at(-1)?.kind !== 'enter' && actions.length < 200) {
    actions.push((await runDirect(context, parseTrigger({}))).action);
    context.clock.time += 4 * HOUR_MS;
  }
  expect(actions[0].code).toBe('no_edge');
  expect(actions.at(-1)).toMatchObject({ kind: 'enter', code: 'kelly' });
  expect((await readAccount(context.store)).kelly.at(-1).r).toBeGreaterThan(0);
});
