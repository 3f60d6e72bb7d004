import { describe, expect, test } from 'vitest';
import { scoreboardText } from '../../src/cli/dashboard/scoreboard-text.js';
import { NEW_ACCOUNT } from '../../src/domain/account/account.js';
import { ExchangeError } from '../../src/domain/errors.js';
import { decisionKey } from '../../src/domain/records/decision.js';
import { hold } from '../../src/domain/risk/action.js';
import { ACCOUNT, ACCOUNT_KEY, TRADES } from '../../src/ports/collections.js';
import { openPosition } from '../support/positions.js';
import { report, SYMBOL, scoredAccount, tradeOf } from './scored-account.js';

/** The sixth candle closes at the 24-hour horizon. */
const dayEndingAt = (close) => [100, 100, 100, 100, 100, close, 500];
const order = (kind) => ({ ...hold({ code: 'x', message: '', numbers: {} }), kind });
const BUY = { signal: 'BUY', confidence: 70 };
const SELL = { signal: 'SELL', confidence: 70 };

describe('a decision without a trade is scored at the horizon', () => {
  test.each([
    ['a hold before a rise', {}, 102, 'missed_gain'],
    ['a hold before a fall', {}, 98, 'avoided_loss'],
    ['a hold before a move inside the band', {}, 100.8, 'flat'],
    ['a skipped run before a rise', { status: 'skipped', verdict: null, code: 'unclear_regime' }, 102, 'missed_gain'],
    ['a SELL with nothing to sell, on spot', { verdict: SELL, code: 'nothing_to_sell' }, 98, 'avoided_loss'],
    ['a long that was kept into a rise', { position: 'long' }, 102, 'held_gain'],
    ['a short that was kept into a rise', { position: 'short' }, 102, 'held_loss'],
    [
      'an exit from a long before a fall',
      { position: 'long', verdict: SELL, action: order('exit') },
      98,
      'avoided_loss',
    ],
    [
      'an exit from a short before a fall',
      { position: 'short', verdict: BUY, action: order('exit') },
      98,
      'missed_gain',
    ],
  ])('%s', async (_, options, close, outcome) => {
    const scored = scoredAccount(dayEndingAt(close));
    const decision = await scored.record(options);
    await scored.reflectAt(23.9);
    expect(await scored.predictionOf(decision)).toMatchObject({ actual_outcome: 'pending', pnl: null });
    await scored.reflectAt(30);
    const prediction = await scored.predictionOf(decision);
    expect(prediction).toMatchObject({ actual_outcome: outcome, pnl: '0' });
    expect(prediction.move_pct).toBeCloseTo(close - 100);
  });

  test('a run that starts seconds after its window is scored on the same close', async () => {
    const scored = scoredAccount(dayEndingAt(102));
    const decision = await scored.record({ hours: 0.01 });
    await scored.reflectAt(24.01);
    expect((await scored.predictionOf(decision)).move_pct).toBe(2);
  });

  test('a horizon that falls in a long gap of the candles is void', async () => {
    const scored = scoredAccount([100, ...Array(20).fill(null), 150]);
    const decision = await scored.record({ verdict: BUY });
    await scored.reflectAt(100);
    expect(await scored.predictionOf(decision)).toMatchObject({ actual_outcome: 'void', move_pct: null });
    expect(await scored.scoreboard()).toMatchObject({ scored: 0, waiting: 0, agents: [] });
  });

  test('an exchange that gives no candles delays the score and fails no run', async () => {
    const scored = scoredAccount(dayEndingAt(102));
    const decision = await scored.record();
    scored.context.market.candles = () => Promise.reject(new ExchangeError('down'));
    await scored.reflectAt(24);
    delete scored.context.market.candles;
    await scored.reflectAt(28);
    expect((await scored.predictionOf(decision)).actual_outcome).toBe('missed_gain');
  });
});

test('a failed run has no signal and is in no statistic, while a skipped one is a hold', async () => {
  const scored = scoredAccount(dayEndingAt(102));
  const failed = await scored.record({ status: 'failed', error: 'no judge', verdict: null, code: 'run_failed' });
  expect(await scored.predictionOf(failed)).toMatchObject({ signal: null, actual_outcome: 'void', reason: 'no judge' });
  expect(await scored.scoreboard()).toMatchObject({ decisions: 0, holdRatePct: null, gates: [] });

  const skipped = await scored.record({ status: 'skipped', verdict: null, code: 'unclear_regime' });
  await scored.reflectAt(24);
  expect((await scored.predictionOf(skipped)).signal).toBe('HOLD');
  expect(await scored.scoreboard()).toMatchObject({
    decisions: 1,
    holdRatePct: 100,
    agents: [],
    gates: [{ code: 'unclear_regime', held: 1, meanForgonePct: 2 }],
  });
});

describe('an entry is scored by its trade', () => {
  test.each([
    ['that filled', { action: order('enter') }],
    ['whose order was unresolved', { code: 'entry_unresolved' }],
    ['whose run failed around its order', { status: 'failed', error: 'timed out', code: 'run_failed' }],
  ])('an entry %s waits for it, however the price moved', async (_, options) => {
    const scored = scoredAccount(dayEndingAt(110));
    const { store } = scored.context;
    const decision = await scored.record({ verdict: BUY, ...options });
    await store.set(ACCOUNT, ACCOUNT_KEY, {
      ...NEW_ACCOUNT,
      positions: { [SYMBOL]: openPosition({ id: decision.id }) },
    });
    await scored.reflectAt(24);
    await scored.reflectAt(240);
    expect((await scored.predictionOf(decision)).actual_outcome).toBe('pending');

    // A gain of 0.05% that the costs turn into a loss.
    await store.set(
      TRADES,
      decisionKey(decision.id),
      tradeOf({ id: decision.id, exitPrice: '100.05', pnl: '-0.05', r: -0.02 }),
    );
    await store.set(ACCOUNT, ACCOUNT_KEY, NEW_ACCOUNT);
    await scored.reflectAt(244);
    expect(await scored.predictionOf(decision)).toMatchObject({ actual_outcome: 'loss', pnl: '-0.05', r: -0.02 });
    expect((await scored.scoreboard()).trades).toEqual({ count: 1, wins: 0, meanR: -0.02 });
  });

  test('an order that never became a position is void after a day', async () => {
    const scored = scoredAccount(dayEndingAt(110));
    const decision = await scored.record({ verdict: BUY, code: 'entry_unresolved' });
    await scored.reflectAt(4);
    await scored.reflectAt(24);
    expect((await scored.predictionOf(decision)).actual_outcome).toBe('pending');
    await scored.reflectAt(28);
    expect(await scored.predictionOf(decision)).toMatchObject({ actual_outcome: 'void', pnl: '0' });
  });
});

test('hit rates, Brier scores and calibration match a table worked out separately', async () => {
  // Moves to the horizon: +2%, -3%, +0.5%.
  const scored = scoredAccount([100, 100, 100, 100, 100, 102, 97, 100.5]);
  await scored.record({
    hours: 0,
    verdict: { signal: 'BUY', confidence: 80 },
    analysts: { technical: report('SELL', 60) },
  });
  await scored.record({
    hours: 4,
    verdict: { signal: 'BUY', confidence: 84 },
    analysts: { technical: report('SELL', 90) },
  });
  await scored.record({
    hours: 8,
    regime: 'RANGING',
    verdict: { signal: 'HOLD', confidence: 50 },
    analysts: { technical: report('SELL', 50) },
  });
  await scored.reflectAt(32);

  const scoreboard = await scored.scoreboard();
  const { judge, technical, vote } = Object.fromEntries(scoreboard.agents.map((score) => [score.agent, score]));
  expect(scoreboard.agents.map(({ agent }) => agent)).toEqual(['technical', 'judge', 'vote', 'rules']);
  expect(judge.byRegime.TRENDING).toMatchObject({
    calls: 2,
    hitRatePct: 50,
    brier: expect.closeTo((0.04 + 0.7056) / 2, 6),
  });
  expect(judge.byRegime.RANGING).toEqual({ calls: 1, hitRatePct: 100, brier: 0.25, holdRatePct: 100 });
  expect(technical).toMatchObject({
    hitRatePct: expect.closeTo(33.33),
    brier: expect.closeTo((0.36 + 0.01 + 0.25) / 3, 6),
  });
  expect(vote.brier).toBe(technical.brier);
  expect(scoreboard.calibration).toEqual([{ from: 80, calls: 2, meanConfidence: 82, hitRatePct: 50 }]);
  // The judge was long for +200 and -300 bps while the vote stayed out.
  expect(scoreboard.shadows).toMatchObject([
    { rival: 'vote', calls: 3, leadBps: expect.closeTo(-33.33), finding: 'too_early' },
    { rival: 'rules', leadBps: 0, finding: 'same' },
  ]);

  const text = scoreboardText(scoreboard);
  expect(text).toContain("The judge trails the analysts' vote by 33.3 bps a call. Too early");
  expect(text).toMatch(/judge +3 +67% \/ 0\.33 +50% \/ 0\.37 +100% \/ 0\.25/);
});

test('beside a model, the rules committee makes a call of its own', async () => {
  const scored = scoredAccount([]);
  const decision = await scored.record({
    regime: 'UNCLEAR',
    verdict: { signal: 'BUY', confidence: 99, speaker: 'openai/x' },
  });
  const { calls } = await scored.predictionOf(decision);
  expect(calls.judge).toEqual({ signal: 'BUY', confidence: 99 });
  expect(calls.rules.signal).toBe('HOLD');
});
