import { describe, expect, it } from 'vitest';
import { likelyRuns } from '../../src/backtest/likely-runs.js';
import { parseSettings } from '../../src/config/parse-settings.js';
import { timeframeMs } from '../../src/domain/market/candle.js';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '../../src/domain/time.js';
import { windowsBetween } from '../../src/domain/triggers/schedule.js';
import { runDirect } from '../../src/steps/cycle/direct-runner.js';
import { watchMarket } from '../../src/steps/monitor/watch-market.js';
import { createReplay } from '../../src/wiring/replay.js';
import { runBacktest } from '../support/backtests.js';
import { verdictOf } from '../support/context.js';

const START = Date.UTC(2024, 5, 1);
/** A stop 20% away, which none of these moves reaches. */
const risk = { profile: 'table', table: { medium: { stopPct: 20 } } };

/** A slow rise to 100, and then a price that jumps to each of `steps` in the candle that ends at its hour. */
function marketOf(steps, { timeframe = '1h', days = 1, warmUpHours = 900 } = {}) {
  const ms = timeframeMs(timeframe);
  const priceAt = (time) => {
    const hours = (time - START) / HOUR_MS;
    return hours < 0 ? 100 + hours / 100 : (steps.findLast(([hour]) => hour <= hours)?.[1] ?? 100);
  };
  const candles = [];
  for (let time = START - warmUpHours * HOUR_MS; time < START + days * DAY_MS; time += ms) {
    const [open, close] = [priceAt(time), priceAt(time + ms)];
    candles.push({ time, open, high: Math.max(open, close) + 0.2, low: Math.min(open, close) - 0.2, close, volume: 1 });
  }
  return { candles, timeframe, series: {}, headlines: [] };
}

/** Buys at the first window if `buys`, and holds from then on. */
const judging =
  ({ buys = true, hours = 168 }) =>
  (committee) => ({
    ...committee,
    judge: async (briefing) =>
      verdictOf(briefing, {
        signal: buys && briefing.asOf === START ? 'BUY' : 'HOLD',
        target: 200,
        next_review_hours: hours,
      }),
  });

async function play(market, judge = {}, settings = {}) {
  const run = await runBacktest(market, {
    settings: { risk, ...settings },
    bounds: { from: START },
    recast: judging(judge),
  });
  const extra = run.decisions.filter(({ trigger }) => trigger !== 'schedule');
  return { ...run, extra, runs: extra.map(({ trigger, asOf }) => [trigger, (asOf - START) / HOUR_MS]) };
}

// The windows are at 00, 04, 08 and 12 UTC.
describe('a deviation', () => {
  it.each([
    ['is heard at the close that shows it', [[2, 106]], [2]],
    ['must pass the threshold', [[2, 105]], []],
    [
      'is heard once while the price hovers at the line',
      [
        [2, 106],
        [3, 104.5],
        [9, 106],
      ],
      [2],
    ],
    [
      'is heard again after the price came back',
      [
        [2, 106],
        [3, 101],
        [9, 106],
      ],
      [2, 9],
    ],
    [
      'waits for the cooldown',
      [
        [1, 106],
        [2, 94],
      ],
      [1, 5],
    ],
  ])('%s', async (_title, steps, hours) => {
    expect((await play(marketOf(steps))).runs).toEqual(hours.map((hour) => ['price_deviation', hour]));
  });

  it("gives the judge the monitor's question, and is counted", async () => {
    const { extra, result } = await play(marketOf([[2, 93]]));
    expect(extra[0].briefing).toMatchObject({ price: 93, question: expect.stringContaining('7.0% below the entry') });
    expect(result.decisions.byTrigger).toEqual({ schedule: 4, price_deviation: 1 });
  });

  it('needs a position, and can be switched off', async () => {
    const market = marketOf([[2, 106]]);
    expect((await play(market, { buys: false })).runs).toEqual([]);
    expect((await play(market, {}, { triggers: { priceDeviation: { enabled: false } } })).runs).toEqual([]);
  });

  it('waits out a gap, where no order could be filled', async () => {
    const market = marketOf([[14, 106]]);
    const candles = market.candles.filter(({ time }) => time < START + 14 * HOUR_MS || time >= START + 17 * HOUR_MS);
    expect((await play({ ...market, candles })).runs).toEqual([['price_deviation', 18]]);
  });
});

describe('a review', () => {
  it.each([
    ['of a position goes on through the night', { hours: 4 }, '1h', [16, 20]],
    ['of a flat symbol leads to no other', { hours: 4, buys: false }, '1h', [16]],
    ['inside a candle waits for its close', { hours: 6 }, '4h', [20]],
    ['gives way to the window at that close', { hours: 2, buys: false }, '4h', [16]],
  ])('%s', async (_title, judge, timeframe, hours) => {
    expect((await play(marketOf([], { timeframe }), judge)).runs).toEqual(hours.map((hour) => ['review_due', hour]));
  });

  it('is not added to a window that had to wait for an open', async () => {
    const market = marketOf([], { timeframe: '4h', days: 4 });
    const schedule = { cron: '0 23 * * *', timezone: 'UTC' };
    expect((await play(market, { hours: 24, buys: false }, { schedule })).runs).toEqual([]);
  });
});

it('names what it could not replay', async () => {
  const { result, runs } = await play(marketOf([[2, 104]]), { buys: false });
  expect(runs).toEqual([]);
  expect(result.notReplayed).toEqual([
    'price spikes, which need candles of 10 minutes or less',
    'deviations and reviews inside a 1h candle, which are seen only at its close',
    'runs started by news',
    'outside signals',
    'guests and approvals',
  ]);
});

it('starts the same runs on minute candles as the monitor that looks every minute', async () => {
  const steps = [
    [1.5, 104],
    [1.75, 100],
    [2.75, 103.5],
    [5.25, 106],
    [13.5, 102],
    [17.25, 94.5],
  ];
  const market = marketOf(steps, { timeframe: '1m', warmUpHours: 240 });
  const input = { timeframe: '1h', risk };
  const { runs, result } = await play(market, { hours: 3 }, input);

  const settings = parseSettings(input);
  const live = createReplay({ settings, histories: new Map([['BTC/USDT', market]]), start: START });
  live.committee = judging({ hours: 3 })(live.committee);
  const windows = windowsBetween(settings.schedule, START - 1, START + DAY_MS);
  const expected = [];
  for (let time = START; time < START + DAY_MS; time += MINUTE_MS) {
    live.clock.time = time;
    const sent = [];
    await watchMarket(live, { send: async (triggers) => sent.push(...triggers) });
    expected.push(...sent.map(({ kind }) => [kind, (time - START) / HOUR_MS]));
    if (windows.includes(time)) sent.push({ kind: 'schedule', symbol: 'BTC/USDT' });
    for (const trigger of sent) await runDirect(live, trigger);
  }
  expect(new Set(expected.map(([kind]) => kind))).toEqual(new Set(['price_spike', 'price_deviation', 'review_due']));
  expect(runs).toEqual(expected);
  expect(result.notReplayed.join()).not.toMatch(/spikes|deviations/);
});

it.each([
  [1, { atWindows: 8, between: 2 }],
  [7, { atWindows: 5 * 8, between: 5 * 2 }],
])("counts a model's runs on %d symbols before any is paid for", async (coins, runs) => {
  const llm = { backend: 'ollama', model: 'qwen3', baseUrl: 'http://127.0.0.1:9' };
  const symbols = Array.from({ length: coins }, (_, index) => `COIN${index}/USDT`);
  // No trade can meet this floor, so there is one review a night.
  const settings = parseSettings({ symbols, llm, risk: { minConfidence: 100 }, schedule: { maxDebates: 5 } });
  const market = marketOf(
    [10, 20, 30].map((hour) => [hour, 100 + hour / 10]),
    { days: 2 },
  );
  const histories = new Map(symbols.map((symbol) => [symbol, market]));
  expect(await likelyRuns({ settings, histories, bounds: { from: START } })).toEqual(runs);
});
