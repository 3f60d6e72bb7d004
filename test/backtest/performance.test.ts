import { mean, sampleStandardDeviation } from 'simple-statistics';
import { expect, it } from 'vitest';
import { totalsOf } from '../../src/backtest/breakdowns.js';
import { monthlyReturns } from '../../src/backtest/calendar.js';
import { EquityCurve, performanceOf } from '../../src/backtest/performance.js';
import { DAY_MS, HOUR_MS } from '../../src/domain/time.js';

const START = Date.UTC(2024, 0, 30);

function dailyCurve(values) {
  const curve = new EquityCurve(START, values[0]);
  for (let day = 1; day < values.length - 1; day++) curve.mark(START + day * DAY_MS, values[day]);
  curve.end(START + (values.length - 1) * DAY_MS, values.at(-1));
  return curve;
}

it('takes Sharpe and Sortino from daily returns and 365 days', () => {
  const returns = [0.1, -0.1, 0, 0.2];
  const { sharpe, sortino, returnPct, maxDrawdownPct, cagrPct } = performanceOf(dailyCurve([100, 110, 99, 99, 118.8]));
  expect(sharpe).toBeCloseTo((mean(returns) / sampleStandardDeviation(returns)) * Math.sqrt(365), 3);
  expect(sortino).toBeCloseTo((0.05 / Math.sqrt(0.01 / 4)) * Math.sqrt(365), 3);
  expect({ returnPct, maxDrawdownPct, cagrPct }).toEqual({ returnPct: 18.8, maxDrawdownPct: 10, cagrPct: null });
});

it('compounds CAGR, and repeats the last mark on days with no candle', () => {
  const curve = new EquityCurve(START, 100);
  curve.end(START + 730 * DAY_MS, 121);
  expect(curve.points).toHaveLength(731);
  expect(curve.points[729].equity).toBe(100);
  expect(performanceOf(curve).cagrPct).toBe(10);
});

it('counts a fall that began and ended between two midnights', () => {
  const curve = new EquityCurve(START, 100);
  curve.mark(START + HOUR_MS, 80);
  curve.end(START + DAY_MS, 100);
  expect(performanceOf(curve).maxDrawdownPct).toBe(20);
});

it.each([[[100, 100, 100]], [[100, 101]], [[100, 0, 0]], [[100, -5, -5]]])(
  'gives numbers for the curve %j',
  (values) => {
    const { cagrPct: _, ...figures } = performanceOf(dailyCurve(values));
    expect(Object.values(figures).every(Number.isFinite)).toBe(true);
  },
);

it('gives a month the day that ends at its last midnight', () => {
  expect([...monthlyReturns(dailyCurve([100, 105, 110, 120, 99]).points)]).toEqual([
    ['2024-01', 10],
    ['2024-02', -10],
  ]);
});

it('measures a later part by itself', () => {
  const later = dailyCurve([100, 50, 200, 150, 220]).from(START + 2 * DAY_MS);
  expect(performanceOf(later)).toMatchObject({ returnPct: 10, maxDrawdownPct: 25 });
});

it('counts the falls between midnights in a later part too', () => {
  const curve = new EquityCurve(START, 100);
  for (const [hours, equity] of [
    [12, 40],
    [24, 100],
    [30, 125],
    [48, 110],
    [60, 100],
  ])
    curve.mark(START + hours * HOUR_MS, equity);
  curve.end(START + 3 * DAY_MS, 120);
  expect(performanceOf(curve).maxDrawdownPct).toBe(60);
  expect(performanceOf(curve.from(START + DAY_MS)).maxDrawdownPct).toBe(20);
});

it('totals trades exactly', () => {
  const trades = [
    { pnl: '0.1', r: 1 },
    { pnl: '0.2', r: 2 },
    { pnl: '-0.15', r: -1 },
    { pnl: '0', r: 0 },
  ];
  expect(totalsOf(trades)).toEqual({ trades: 4, winRatePct: 50, profitFactor: 2, meanR: 0.5, pnl: '0.15' });
  expect(totalsOf([])).toEqual({ trades: 0, winRatePct: null, profitFactor: null, meanR: null, pnl: '0' });
});
