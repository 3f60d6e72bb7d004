import { describe, expect, it } from 'vitest';
import { simulatedMarket } from '../../src/adapters/replay/simulated-market.js';
import { DAY_MS, HOUR_MS } from '../../src/domain/time.js';
import { SCOREBOOKS } from '../../src/steps/reflection/collections.js';
import { runBacktest } from '../support/backtests.js';

const START = Date.UTC(2024, 0, 1);
const day = (days) => START + days * DAY_MS;
const phases = [0.6, -0.9, 1, -0.8, 0.9, -0.5].map((driftPct, index) => ({ days: index === 0 ? 45 : 15, driftPct }));
const headlines = Array.from({ length: 480 }, (_, index) => ({
  time: START + index * 6 * HOUR_MS + 1,
  title: `Bitcoin ${index % 3 ? 'rallies' : 'plunges'} as story ${index} breaks`,
  source: 'wire',
}));
const market = { ...simulatedMarket({ seed: 5, phases, feeds: true }), headlines };

/** Rewrites everything that comes after `cut`. Of the candle that opens at the cut, only the open was known. */
function rewritten(cut) {
  const candles = market.candles.map((candle) => {
    if (candle.time < cut) return candle;
    const open = candle.time === cut ? candle.open : candle.open / 2;
    return { ...candle, open, high: open * 1.2, low: open / 3, close: open / 2, volume: 1, takerBuyVolume: 0 };
  });
  const series = Object.fromEntries(
    Object.entries(market.series).map(([name, values]) => [
      name,
      values.map((each) => (each.knownAt > cut ? { ...each, value: each.value / 3 } : each)),
    ]),
  );
  const news = headlines.map((each) => (each.time > cut ? { ...each, title: 'Bitcoin exchange hacked, crash' } : each));
  return { ...market, candles, series, headlines: news };
}

/** The decisions up to `cut` that changed when what follows it did. */
async function leaks(cut, recastFor = () => undefined) {
  const [honest, changed] = await Promise.all(
    [market, rewritten(cut)].map(async (history) => {
      const { decisions } = await runBacktest(history, {
        recast: recastFor(history),
        bounds: { to: cut + 3 * DAY_MS },
      });
      return decisions.map((decision) => ({ asOf: decision.asOf, text: JSON.stringify(decision) }));
    }),
  );
  const different = honest.filter(({ text }, index) => text !== changed[index]?.text);
  expect(different.some(({ asOf }) => asOf > cut)).toBe(true);
  return different.filter(({ asOf }) => asOf <= cut);
}

describe('the look-ahead check', () => {
  it.each([day(44), day(71) + 8 * HOUR_MS, day(104) + 6 * HOUR_MS])(
    'finds no decision that depends on a candle, feed or headline after %d',
    async (cut) => expect(await leaks(cut)).toEqual([]),
  );

  it.each([
    ['the next close', (history, asOf) => history.candles.find(({ time }) => time >= asOf).close],
    ['the next headline', (history, asOf) => history.headlines.find(({ time }) => time > asOf).title],
    ["tomorrow's on-chain row", (history, asOf) => history.series.mvrv.find(({ knownAt }) => knownAt > asOf).value],
  ])('catches a judge that reads %s', async (_what, peek) => {
    const leaky = (history) => (committee) => ({
      ...committee,
      judge: async (briefing, hearing) => ({
        ...(await committee.judge(briefing, hearing)),
        reason: String(peek(history, briefing.asOf)),
      }),
    });
    expect((await leaks(day(44) + 12 * HOUR_MS, leaky)).length).toBeGreaterThan(0);
  });
});

it('shows the judge a lesson only once it is known', async () => {
  const knownAt = day(42);
  const lessons = ['TRENDING', 'RANGING', 'VOLATILE'].map((regime) => {
    return {
      id: 'planted',
      regime,
      side: 'short',
      won: true,
      trades: 1,
      sumR: 1,
      weight: 1,
      knownAt,
      text: 'From later.',
    };
  });
  const planting = (committee, { store }) => ({
    ...committee,
    async judge(briefing, hearing) {
      const book = await store.get(SCOREBOOKS, briefing.symbol);
      if (book && !book.value.lessons.some(({ id }) => id === 'planted')) {
        await store.put(
          SCOREBOOKS,
          briefing.symbol,
          { ...book.value, lessons: [...book.value.lessons, ...lessons] },
          book.version,
        );
      }
      return committee.judge(briefing, hearing);
    },
  });
  const bounds = { to: day(48) };
  const plain = (await runBacktest(market, { bounds })).decisions;
  const planted = (await runBacktest(market, { bounds, recast: planting })).decisions;
  const before = (decisions) => decisions.filter(({ asOf }) => asOf < knownAt);
  expect(before(planted)).toEqual(before(plain));
  expect(planted.some(({ briefing }) => briefing.lessons.some(({ id }) => id === 'planted'))).toBe(true);
});

it('learns no lesson before the trade that taught it has closed', async () => {
  const { decisions, backtest } = await runBacktest(market);
  const taught = decisions.filter(({ briefing }) => briefing.lessons.length > 0);
  expect(taught.length).toBeGreaterThan(0);
  for (const { asOf, briefing } of taught) {
    const closed = backtest.trades.filter(({ exitTime }) => exitTime <= asOf);
    const known = closed.map(
      ({ regime, side, exitReason, r }) => `${regime}/${side}/${exitReason}/${r > 0 ? 'won' : 'lost'}`,
    );
    expect(known).toEqual(expect.arrayContaining(briefing.lessons.map(({ id }) => id)));
  }
});
