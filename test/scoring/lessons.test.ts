import { expect, test } from 'vitest';
import { rulesVerdict } from '../../src/agents/rules/committee.js';
import { learnFrom, lessonsFor } from '../../src/domain/scoring/lessons.js';
import { HOUR_MS } from '../../src/domain/time.js';
import { TRADES } from '../../src/ports/collections.js';
import { parseTrigger } from '../../src/steps/cycle/admit.js';
import { runDirect } from '../../src/steps/cycle/direct-runner.js';
import { matchingLessons } from '../../src/steps/reflection/matching-lessons.js';
import { TREND_TIME, testContext, trendingMarket, withJudge } from '../support/context.js';
import { at, SYMBOL, tradeOf } from './scored-account.js';

const LOSS = tradeOf();
const WIN = tradeOf({ exitReason: 'trailing_stop', pnl: '9', r: 3 });
const shownAfter = (trades, now = Infinity) => lessonsFor(trades.reduce(learnFrom, []), 'TRENDING', now);
const weightOf = (trades, ending) => shownAfter(trades).find(({ id }) => id.endsWith(ending))?.weight;

test('a lesson gains weight from results that agree, loses it to others, and at last drops out', () => {
  expect(weightOf([WIN], 'won')).toBe(0.5);
  expect(weightOf([WIN, WIN], 'won')).toBe(0.6);
  expect(weightOf([WIN, LOSS], 'won')).toBe(0.4);
  expect(weightOf([WIN, ...Array(6).fill(LOSS)], 'won')).toBeUndefined();
  expect(weightOf([WIN, ...Array(6).fill(LOSS), WIN], 'won')).toBeCloseTo(0.305);
});

test('a lesson belongs to its regime and side', () => {
  expect(shownAfter([tradeOf({ regime: 'RANGING' })])).toEqual([]);
  expect(weightOf([WIN, tradeOf({ regime: 'RANGING' }), tradeOf({ side: 'short' })], 'won')).toBe(0.5);
});

test('a warning states the whole record, and a close by hand leaves none', () => {
  expect(shownAfter([WIN, LOSS, LOSS])[0].text).toContain(
    '2 of 3 TRENDING long trades lost at the first stop (mean -1.1R; all 3: +0.3R)',
  );
  expect(shownAfter([tradeOf({ exitReason: 'by_hand' })])).toEqual([]);
});

test('nothing that a later trade shaped is shown at an earlier time', () => {
  const trades = [WIN, tradeOf({ exitTime: at(480) })];
  expect(shownAfter(trades, at(240))).toEqual([]);
  expect(shownAfter(trades, at(480))).toHaveLength(2);
});

test('thirty losses in a row are one capped warning, which does not turn the judge', async () => {
  const reasons = ['stop', 'judge', 'trailing_stop'];
  const lessons = shownAfter(Array.from({ length: 30 }, (_, index) => tradeOf({ exitReason: reasons[index % 3] })));
  expect(lessons).toMatchObject([{ weight: 0.6, text: expect.stringContaining('no reason to take the other side') }]);

  const context = testContext();
  const { briefing, verdict } = await runDirect(context, parseTrigger({}));
  expect(verdict.signal).toBe('BUY');
  expect(rulesVerdict(context.settings, { ...briefing, lessons }).signal).toBe('BUY');
});

test('through the cycle, a stop-out reaches the next judge and no earlier one', async () => {
  const history = trendingMarket();
  const dip = history.candles.find(({ time }) => time >= TREND_TIME + HOUR_MS);
  dip.low = dip.open * 0.96;
  const context = withJudge(testContext({ history }));
  const entry = await runDirect(context, parseTrigger({}));
  context.clock.time += 96 * HOUR_MS;
  const next = await runDirect(context, parseTrigger({}));

  expect(entry.briefing.lessons).toEqual([]);
  expect(await context.store.list(TRADES)).toHaveLength(1);
  expect(next.briefing.lessons).toMatchObject([{ id: 'TRENDING/long/stop/lost' }]);
  const off = { ...context, settings: { ...context.settings, scoring: { lessons: false } } };
  expect(await matchingLessons(off, SYMBOL, 'TRENDING')).toEqual([]);
  context.clock.time = TREND_TIME;
  expect(await matchingLessons(context, SYMBOL, 'TRENDING')).toEqual([]);
});
