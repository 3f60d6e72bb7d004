import { describe, expect, onTestFinished, test } from 'vitest';
import { simulatedMarket } from '../../src/adapters/replay/simulated-market.js';
import { ReplayModels } from '../../src/backtest/replay-models.js';
import { parseSettings } from '../../src/config/parse-settings.js';
import { ExchangeError, UnlistedError } from '../../src/domain/errors.js';
import { basketOf } from '../../src/domain/market/basket.js';
import { DAY_MS, HOUR_MS } from '../../src/domain/time.js';
import { createEngine } from '../../src/local/engine.js';
import { runDirect } from '../../src/steps/cycle/direct-runner.js';
import { startWindow } from '../../src/steps/monitor/windows.js';
import { readAccount } from '../../src/steps/trading/account-item.js';
import { createReplay } from '../../src/wiring/replay.js';
import { runBacktest } from '../support/backtests.js';
import { scratch } from '../support/cli.js';
import { TREND_TIME, withJudge } from '../support/context.js';
import { startModelServer } from '../support/model-server.js';

/** One random walk under steeper and steeper drifts, so the later a coin's letter, the stronger its trend. */
const COINS = [...'ABCDEFGH'].map((letter) => `${letter}/USDT`);
const BEST_FIRST = COINS.toReversed();
const MARKETS = Object.fromEntries(
  COINS.map((symbol, index) => [
    symbol,
    simulatedMarket({ seed: 1, volatilityPct: 1, phases: [{ days: 100, driftPct: 0.8 + 0.1 * index }] }),
  ]),
);
const ONE_WINDOW = { from: TREND_TIME, to: TREND_TIME + HOUR_MS };
const NO_TRIGGERS = Object.fromEntries(
  ['priceDeviation', 'priceSpike', 'reviewDue'].map((name) => [name, { enabled: false }]),
);

/** An account on these markets, with what its windows hand to the scheduler. */
function liveAccount(input = {}) {
  const settings = parseSettings({ symbols: COINS, ...input });
  const notices = [];
  const context = {
    ...createReplay({ settings, histories: new Map(Object.entries(MARKETS)), start: TREND_TIME }),
    notifier: { notify: (notice) => notices.push(notice), flush: async () => {} },
  };
  async function nextWindow(window = TREND_TIME) {
    const triggers = [];
    context.clock.time = window;
    await startWindow(context, { send: async (sent) => triggers.push(...sent) }, window);
    return triggers.map(({ startAt: _, ...trigger }) => trigger);
  }
  return { context, notices, nextWindow };
}

describe('the ranking', () => {
  const reading = (close, sma_50d, atr, more) => ({ closeTime: 0, facts: { close, sma_50d, atr, adx: 30, ...more } });
  // In ATRs from the 50-day average: +2, +5, -8 and +2.
  const readings = Object.entries({
    'WILD/USDT': reading(120, 100, 10, { change_7d_pct: 12 }),
    'CALM/USDT': reading(105, 100, 1, { change_7d_pct: 3 }),
    'DOWN/USDT': reading(84, 100, 2, { change_7d_pct: -9, adx: 22 }),
    'TIED/USDT': reading(12, 10, 1),
  });
  const basket = (market) => basketOf(readings, {}, () => false, parseSettings({ exchange: { market } }));

  test('goes by distance from the daily trend in ATRs, and then by name', () => {
    expect(basket('spot').ranks).toEqual({ 'CALM/USDT': 1, 'TIED/USDT': 2, 'WILD/USDT': 3, 'DOWN/USDT': 4 });
    expect(basket('perpetual').ranks).toMatchObject({ 'DOWN/USDT': 1, 'CALM/USDT': 2 });
  });

  test('gives gauges of the symbols that have the fact, and names those whose regime is unclear', () => {
    expect(basket('spot').facts).toEqual({ basket_coins: 4, basket_change_7d_pct: 2, basket_above_trend_pct: 75 });
    expect(basket('spot').idle).toEqual(['DOWN/USDT']);
  });
});

describe('a window', () => {
  test('starts positions first and the rest by rank, however the symbols are listed', async () => {
    const { context, nextWindow } = liveAccount({ symbols: ['C/USDT', 'H/USDT', 'A/USDT', 'E/USDT'] });
    expect((await nextWindow()).map(({ symbol }) => symbol[0]).join('')).toBe('HECA');
    await runDirect(withJudge(context), { kind: 'manual', symbol: 'C/USDT', execute: true });
    expect((await nextWindow(TREND_TIME + 4 * HOUR_MS)).map(({ symbol }) => symbol[0]).join('')).toBe('CHEA');
  });

  test('leaves out a delisted symbol, saying so once, and puts one that does not answer last', async () => {
    const { context, notices, nextWindow } = liveAccount({ symbols: COINS.slice(0, 4) });
    const reading = context.market.reading.bind(context.market);
    const faults = { 'B/USDT': new UnlistedError('binance has no B/USDT.'), 'D/USDT': new ExchangeError('down') };
    context.market.reading = (symbol) => (faults[symbol] ? Promise.reject(faults[symbol]) : reading(symbol));
    for (const window of [TREND_TIME, TREND_TIME + 4 * HOUR_MS]) {
      expect((await nextWindow(window)).map(({ symbol }) => symbol[0]).join('')).toBe('CAD');
    }
    expect(notices).toMatchObject([{ code: 'symbol_left_out', symbol: 'B/USDT' }]);
  });

  test('a symbol that is left out takes no share of the account, as in a replay', async () => {
    const sizeAmong = async (symbols) => {
      const { context, nextWindow } = liveAccount({ symbols, risk: { maxOpenRiskPct: 1 } });
      const [best] = await nextWindow();
      return (await runDirect(withJudge(context), best)).action.quantity;
    };
    const ofTwo = await sizeAmong(['G/USDT', 'H/USDT']);
    expect(await sizeAmong(['G/USDT', 'H/USDT', 'NEW/USDT', 'GONE/USDT'])).toBe(ofTwo);
    expect((await sizeAmong(COINS.slice(4))) / ofTwo).toBeCloseTo(0.5, 5);
  });

  test('starts every run when the exchange answers for none', async () => {
    const { context, nextWindow } = liveAccount();
    context.market.reading = () => Promise.reject(new ExchangeError('down'));
    expect((await nextWindow()).map(({ symbol }) => symbol)).toEqual(COINS);
  });

  test('gives scarce room to the best, in a replay and when live runs finish in the opposite order', async () => {
    const settings = { risk: { maxPositions: 2 }, triggers: NO_TRIGGERS };
    const recast = (committee) => withJudge({ committee }).committee;
    const { decisions } = await runBacktest(MARKETS, { settings, bounds: ONE_WINDOW, recast });
    const codes = (all) =>
      Object.fromEntries(all.map(({ symbol, action }) => [symbol, action.kind === 'enter' || action.code]));
    expect(decisions.map(({ symbol }) => symbol)).toEqual(BEST_FIRST);
    expect(Object.values(codes(decisions))).toEqual([true, true, ...Array(6).fill('max_positions')]);

    const { context, nextWindow } = liveAccount(settings);
    const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
    const { committee } = withJudge(context);
    const judge = (briefing) => pause(20 * COINS.indexOf(briefing.symbol)).then(() => committee.judge(briefing));
    const clock = { now: () => TREND_TIME, sleep: () => pause(5) };
    const engine = createEngine({ ...context, clock, committee: { ...committee, judge } });
    const live = await Promise.all((await nextWindow()).map((trigger) => engine.run(trigger)));
    expect(codes(live)).toEqual(codes(decisions));
    expect(Object.keys((await readAccount(context.store)).positions).sort()).toEqual(['G/USDT', 'H/USDT']);
  });
});

describe('on a model', () => {
  async function replay({ masked = false, schedule, windows = 2 } = {}) {
    const server = await startModelServer();
    onTestFinished(() => server.close());
    const replayModels = new ReplayModels({ secrets: {}, cacheFolder: scratch(), budgetUsd: 10, masked });
    const llm = { ...server.llm, price: { input: 1, output: 5 }, budget: { dayCalls: 1000 } };
    const settings = { llm, schedule, knowledge: { passages: 0 }, triggers: NO_TRIGGERS };
    const bounds = { from: TREND_TIME, to: Math.min(TREND_TIME + DAY_MS, TREND_TIME + (4 * windows - 3) * HOUR_MS) };
    return { server, ...(await runBacktest(MARKETS, { settings, replayModels, bounds })) };
  }
  const debated = (decisions) =>
    decisions
      .filter(({ usage }) => usage.calls > 0)
      .map(({ symbol }) => symbol[0])
      .join('');

  test('a window debates the best five, and the rest hold at no cost', async () => {
    const { decisions, server } = await replay({ windows: 1 });
    expect(debated(decisions)).toBe('HGFED');
    expect(server.requests.filter(({ role }) => role === 'judge')).toHaveLength(5);
    expect(decisions.at(-1)).toMatchObject({
      status: 'skipped',
      action: { kind: 'hold', code: 'max_debates', numbers: { rank: 8, max_debates: 5 } },
    });
  });

  test('positions are debated as well, and an entry lets no further symbol into its own window', async () => {
    const { decisions } = await replay({ schedule: { maxDebates: 2 } });
    expect([debated(decisions.slice(0, 8)), debated(decisions.slice(8))]).toEqual(['HG', 'HGFE']);
  });

  test.for([
    [false, /Other positions \(1 long\): H long [-+]?[\d.]+%\./],
    [true, /Other positions \(1 long\): long [-+]?[\d.]+%\./],
  ])('every role sees the rest of the account (masked: %s)', async ([masked, positions]) => {
    const { server } = await replay({ masked, schedule: { maxDebates: 2 }, windows: 1 });
    const second = server.requests.filter(({ text }) => text.includes('basket_rank=2 '));
    expect(second).toHaveLength(server.requests.length / 2);
    expect(second.map(({ role }) => role)).toEqual(
      expect.arrayContaining(['technical', 'risk', 'bull', 'bear', 'judge']),
    );
    for (const { text } of second) {
      expect(text).toMatch(positions);
      expect(text).toMatch(/open_risk_pct=0\.\d+ [\s\S]*basket_coins=8 [\s\S]*basket_change_7d_pct=\d/);
    }
  });

  test('a run that is not a window is heard whatever its rank', async () => {
    const { context, nextWindow } = liveAccount({ llm: { backend: 'ollama', model: 'unasked' } });
    const last = (await nextWindow()).at(-1);
    expect((await runDirect(context, last)).action.code).toBe('max_debates');
    expect((await runDirect(context, { ...last, kind: 'price_spike' })).status).toBe('decided');
  });
});
