import { describe, expect, it } from 'vitest';
import { simulatedMarket } from '../../src/adapters/replay/simulated-market.js';
import { ReportStore } from '../../src/backtest/report-store.js';
import { symbolsFor } from '../../src/cli/replay/read-markets.js';
import { DAY_MS, HOUR_MS } from '../../src/domain/time.js';
import { DECISIONS, PREDICTIONS } from '../../src/ports/collections.js';
import { runBacktest } from '../support/backtests.js';
import { verdictOf } from '../support/context.js';

const START = Date.UTC(2024, 0, 1);
const waves = (count) => Array.from({ length: count }, (_, index) => ({ days: 30, driftPct: index % 2 ? -0.6 : 0.9 }));
const market = simulatedMarket({ seed: 2, phases: waves(5) });

describe('the period', () => {
  it("starts after the warm-up and follows the schedule's windows", async () => {
    const { decisions, result } = await runBacktest(market, { bounds: { to: START + 36 * DAY_MS } });
    // 200 candles of four hours close at 08:00 on day 33. The windows are at 00, 04, 08 and 12 UTC.
    expect(decisions.map(({ asOf }) => (asOf - START - 33 * DAY_MS) / HOUR_MS)).toEqual([
      8, 12, 24, 28, 32, 36, 48, 52, 56, 60,
    ]);
    expect(result).toMatchObject({ from: '2024-02-03T08:00:00.000Z', to: '2024-02-06T00:00:00.000Z' });
  });

  it('says when the warm-up delays the start that was asked for', async () => {
    const { result } = await runBacktest(market, { bounds: { from: START, to: START + 36 * DAY_MS } });
    expect(result.warnings[0]).toContain('starts on 2024-02-03, later than --from');
  });

  it('scores a weekly file after a week', async () => {
    const { result } = await runBacktest(
      simulatedMarket({ seed: 2, phases: [{ days: 7 * 210, driftPct: 0 }], timeframe: '1w' }),
    );
    expect(result.scoreboard.horizonHours).toBe(168);
  });

  it('decides a coarser file at each of its own closes, and says so', async () => {
    const { decisions, result } = await runBacktest(simulatedMarket({ seed: 2, phases: waves(7), timeframe: '1d' }));
    const scheduled = decisions.filter(({ trigger }) => trigger === 'schedule');
    expect(scheduled.map(({ asOf }) => (asOf - START) / DAY_MS)).toEqual([
      200, 201, 202, 203, 204, 205, 206, 207, 208, 209,
    ]);
    expect(result.timeframe).toBe('1d');
    expect(result.warnings[0]).toContain('coarser than the configured 4h');
  });

  it.each([
    [{ from: START + 400 * DAY_MS }, /No decision falls in that period.*2024-02-03T08.*2024-05-30/],
    [{ to: START + DAY_MS }, /No decision falls in that period/],
    [{ from: START + 60 * DAY_MS, to: START + 50 * DAY_MS }, /--from must be earlier than --to/],
  ])('refuses the bounds %j', async (bounds, message) => {
    await expect(runBacktest(market, { bounds })).rejects.toThrow(message);
  });

  it.each([
    [400, /has 100 4h candles, and the indicators need 200/],
    [800, /No candle is left to trade/],
  ])('refuses a file of %d hours', async (hours, message) => {
    await expect(runBacktest({ ...market, candles: market.candles.slice(0, hours) })).rejects.toThrow(message);
  });
});

it('runs several symbols on one ledger, each for as long as it has candles', async () => {
  const later = simulatedMarket({
    seed: 4,
    phases: waves(5),
    start: START + 10 * DAY_MS,
    price: 2000,
    timeframe: '4h',
  });
  const { result } = await runBacktest({ 'BTC/USDT': market, 'ETH/USDT': later });
  expect(result).toMatchObject({ from: '2024-02-03T08:00:00.000Z', to: '2024-06-09T00:00:00.000Z' });
  expect(Object.keys(result.bySymbol).sort()).toEqual(['BTC/USDT', 'ETH/USDT']);
  expect(result.equity.at(-1).equity).toBeCloseTo(Number(result.ledger.finalEquity), 5);
});

it('keeps the protections on', async () => {
  const falling = simulatedMarket({ seed: 2, phases: [{ days: 80, driftPct: -2 }] });
  const { result } = await runBacktest(falling, {
    settings: { risk: { profile: 'table' } },
    recast: (committee) => ({ ...committee, judge: async (briefing) => verdictOf(briefing) }),
  });
  expect(Object.keys(result.decisions.holds)).toEqual(expect.arrayContaining(['cooldown', 'stop_streak', 'drawdown']));
});

it('keeps no decision and only unscored predictions, unless a report needs them, with the same result', async () => {
  const [lean, full] = [await runBacktest(market, { keepRecords: false }), await runBacktest(market)];
  const stored = async ({ backtest }, collection) => (await backtest.replay.store.list(collection)).length;
  expect(await stored(lean, DECISIONS)).toBe(0);
  expect(await stored(lean, PREDICTIONS)).toBeLessThan(8);
  expect(await stored(full, DECISIONS)).toBe(full.result.decisions.total);
  const withoutProse = ({ decisions }) =>
    JSON.stringify(decisions, (key, value) => (['reasoning', 'claim', 'headlines'].includes(key) ? undefined : value));
  expect(withoutProse(lean)).toBe(withoutProse(full));
  expect(full.decisions.find(({ bull }) => bull).analysts.technical.reasoning).toContain('Support is at');
  expect(lean.result).toEqual(full.result);
});

it("keeps every trade's debate for a report, and only the newest holds", async () => {
  const store = new ReportStore(2);
  for (const [key, kind] of ['hold', 'enter', 'hold', 'hold', 'exit', 'hold'].entries()) {
    await store.put(DECISIONS, String(key), { action: { kind } }, 0);
  }
  expect((await store.list(DECISIONS)).map(({ key }) => key)).toEqual(['1', '3', '4', '5']);
});

it('keeps only the predictions that a report lists, and those still to be scored', async () => {
  const store = new ReportStore(2, 2);
  for (const [key, outcome] of ['win', 'pending', 'win', 'win', 'win'].entries()) {
    await store.put(PREDICTIONS, String(key), { actual_outcome: outcome, move_pct: 1 }, 0);
  }
  expect((await store.list(PREDICTIONS)).map(({ key }) => key)).toEqual(['1', '3', '4']);
});

it('reports a market that never moves as no trades, in numbers', async () => {
  const candles = market.candles
    .slice(0, 1200)
    .map(({ time }) => ({ time, open: 1, high: 1, low: 1, close: 1, volume: 0 }));
  const { result } = await runBacktest({ ...market, candles });
  expect(result.metrics).toMatchObject({ returnPct: 0, sharpe: 0, maxDrawdownPct: 0, trades: 0, holdRatePct: 100 });
});

it('stops at a failed decision on rules, and does not count it as a hold', async () => {
  const recast = (committee) => ({ ...committee, judge: () => Promise.reject(new Error('broken')) });
  await expect(runBacktest(market, { recast })).rejects.toThrow(/The decision failed at 2024-02-0.*: broken/);
});

describe('naming symbols', () => {
  it.each([
    [[], ['eth'], ['SOL/USDC']],
    [[], ['ETHUSDT-4h.csv'], ['ETH/USDT']],
    [[], ['SOL-USD.csv'], ['SOL/USDC']],
    [['eth/usdt'], ['x.csv'], ['ETH/USDT']],
    [
      [],
      ['data/btc/', 'data/eth/candles.csv', 'DOGEUSDC-1h.csv', 'ADA_USDC-1h.json'],
      ['BTC/USDC', 'ETH/USDC', 'DOGE/USDC', 'ADA/USDC'],
    ],
  ])('reads %j with the markets %j', (named, paths, symbols) => {
    expect(symbolsFor(named, paths, ['SOL/USDC'])).toEqual(symbols);
  });

  it.each([
    [['BTC/USDT'], ['a', 'b'], /one symbol for each --market/],
    [[], ['btc', 'btc-perp'], /both BTC\/USDT/],
    [['bitcoin'], ['a'], /must be written BASE\/QUOTE/],
    [['BTC/USDT', 'ETH/BTC'], ['a', 'b'], /one quote currency/],
  ])('refuses %j with the markets %j', (named, paths, message) => {
    expect(() => symbolsFor(named, paths, ['BTC/USDT'])).toThrow(message);
  });
});
