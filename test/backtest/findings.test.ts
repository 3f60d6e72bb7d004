import { expect, it } from 'vitest';
import { bestOf } from '../../src/backtest/breakdowns.js';
import { DAY_MS, HOUR_MS, isoTime } from '../../src/domain/time.js';
import { runBacktest } from '../support/backtests.js';
import { verdictOf } from '../support/context.js';

const START = Date.UTC(2024, 11, 30);
const FREE = { feeBps: 0, slippageBps: 0 };

/** A slow rise to 100, and then 4h candles that close at each of `closes`. */
function marketOf(closes) {
  const prices = [...Array.from({ length: 251 }, (_, index) => 75 + index / 10), ...closes];
  const candles = prices.slice(1).map((close, index) => {
    const open = prices[index];
    const [high, low] = [Math.max(open, close) + 0.1, Math.min(open, close) - 0.1];
    return { time: START + (index - 250) * 4 * HOUR_MS, open, high, low, close, volume: 1 };
  });
  return { candles, timeframe: '4h', series: {}, headlines: [] };
}

/** Buys BTC at the first window. */
function play(markets, settings) {
  const buys = ({ asOf, symbol }) => asOf === START && symbol === 'BTC/USDT';
  return runBacktest(markets, {
    settings: { exchange: FREE, ...settings },
    bounds: { from: START },
    recast: (committee) => ({
      ...committee,
      judge: async (briefing) => verdictOf(briefing, { signal: buys(briefing) ? 'BUY' : 'HOLD', target: 400 }),
    }),
  });
}

const table = (sizePct, stopPct) => ({ risk: { profile: 'table', table: { medium: { sizePct, stopPct } } } });

it.each([
  [[50, -20, 30, 10, 40, -30], { trades: 3, pnl: '120', sharePct: 150 }],
  [[10, -5], { trades: 1, pnl: '10', sharePct: 200 }],
  [[10, -15], { trades: 1, pnl: '10', sharePct: null }],
  [[], { trades: 0, pnl: '0', sharePct: null }],
])('finds the share of the best trades in %j', (results, best) => {
  expect(bestOf(results.map((pnl) => ({ pnl: String(pnl) })))).toEqual(best);
});

it('splits the result by year, side and symbol, and measures the exposure', async () => {
  // 50 coins at 100. The price is 120 from the last close of 2024, and 90 at the last of all.
  const closes = [...Array(11).fill(100), ...Array(12).fill(120), 90];
  const { result } = await play({ 'BTC/USDT': marketOf(closes), 'ETH/USDT': marketOf(closes) }, table(100, 20));
  expect(result.byYear).toMatchObject([
    { year: '2024', returnPct: 10, buyAndHoldPct: 20, maxDrawdownPct: 0, trades: 0 },
    { year: '2025', returnPct: -13.6364, buyAndHoldPct: -25, maxDrawdownPct: 13.6364, trades: 1, pnl: '-500' },
  ]);
  expect(result.bySide).toMatchObject({ long: { trades: 1, pnl: '-500' } });
  // Four windows and one review a day.
  expect(result.bySymbol['ETH/USDT']).toMatchObject({ trades: 0, pnl: '0', decisions: 20 });
  expect(result.metrics.meanExposurePct).toBeCloseTo((50 + (100 * 6000) / 11_000) / 2, 2);
  expect(result.metrics).toMatchObject({ maxExposurePct: 54.55, meanRiskPct: 10 });
  expect(result.findings).toEqual([
    expect.stringMatching(/^risk.riskPerTradePct \(1%\) set no size, because the table profile.*risked 10.00%/),
    'ETH/USDT never traded.',
  ]);
});

it.each([
  [0.001, 'risk_budget', []],
  [90, expect.not.stringMatching('risk_budget'), [expect.stringContaining('so raising it would change nothing')]],
])('says whether a riskPerTradePct of %d set the sizes', async (riskPerTradePct, limit, findings) => {
  const { result } = await play(marketOf([100, 100]), { risk: { riskPerTradePct } });
  expect(Object.keys(result.bySizeLimit)).toEqual([limit]);
  expect(result.findings).toEqual(findings);
});

it('counts each drawdown lock once, and says that it would have waited for a person', async () => {
  const closes = [100, 85, ...Array(60).fill(85), 70, 70];
  const protections = { drawdownPct: 10, drawdownDays: 7 };
  const { result } = await play(marketOf(closes), { ...table(100, 50), protections });
  expect(result.drawdownLocks).toEqual([isoTime(START + 8 * HOUR_MS), isoTime(START + 10.5 * DAY_MS)]);
  expect(result.findings.at(-1)).toMatch(/fired 2 times, on 2024-12-30 and 2025-01-09.*until `tribunal resume`/);
});
