import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { simulatedMarket } from '../../src/adapters/replay/simulated-market.js';
import { runBacktest } from '../support/backtests.js';
import { scratch, tribunal, writeConfig } from '../support/cli.js';
import { realData } from '../support/real-data.js';

it('keeps a rise and sits out a fall', async () => {
  const phases = [0.6, -0.6, 0.6, -0.6].map((driftPct) => ({ days: 150, driftPct }));
  const { metrics, buyAndHold } = (await runBacktest(simulatedMarket({ seed: 1, phases }))).result;
  expect(metrics.sharpe).toBeGreaterThan(buyAndHold.sharpe + 1);
  expect(metrics.maxDrawdownPct).toBeLessThan(buyAndHold.maxDrawdownPct / 3);
});

describe.runIf(realData)('with default settings on real data', () => {
  const basket = () => join(realData, 'basket');
  async function metricsOf(args, settings = {}) {
    const cwd = scratch();
    writeConfig(cwd, settings);
    const run = await tribunal(['backtest', ...args, '--json'], { cwd });
    expect(run.code, run.stderr).toBe(0);
    return run.json().metrics;
  }
  const since = (date) => ['--market', basket(), '--from', date];

  it('meets its targets on the basket, whatever the zone of the schedule', async () => {
    const [usual, ...zoned] = await Promise.all(
      [undefined, 'UTC', 'Europe/London', 'America/New_York'].map((timezone) =>
        metricsOf(since('2020-07-01'), { schedule: { timezone } }),
      ),
    );
    expect(usual.sharpe).toBeGreaterThanOrEqual(1.15);
    expect(usual.maxDrawdownPct).toBeLessThanOrEqual(18);
    expect(usual.cagrPct).toBeGreaterThanOrEqual(12);
    const ratios = [usual, ...zoned].map(({ sharpe }) => sharpe);
    expect(Math.max(...ratios) - Math.min(...ratios)).toBeLessThanOrEqual(0.15);
  });

  it.each([
    ['the first and the last nine', (index) => index < 9],
    ['every other coin', (index) => index % 2 === 0],
  ])('has a Sharpe ratio of 0.9 on each half of it: %s', async (_name, isInFirst) => {
    const files = readdirSync(basket()).sort();
    const halves = [true, false].map((first) => files.filter((_, index) => isInFirst(index) === first));
    const markets = (half) => half.flatMap((file) => ['--market', join(basket(), file)]);
    const results = await Promise.all(halves.map((half) => metricsOf([...markets(half), '--from', '2020-07-01'])));
    for (const { sharpe } of results) expect(sharpe).toBeGreaterThanOrEqual(0.9);
  });

  it('has a Sharpe ratio of 0.8 from 2022 on', async () => {
    expect((await metricsOf(since('2022-01-01'))).sharpe).toBeGreaterThanOrEqual(0.8);
  });

  it.each([
    ['BTC', 'btc', 1.3, 8],
    ['ETH', 'eth', 0.9, 0],
  ])('keeps its figures on %s alone, from hourly candles', async (coin, folder, sharpe, cagrPct) => {
    const metrics = await metricsOf([`${coin}/USDT`, '--market', join(realData, folder)]);
    expect(metrics.sharpe).toBeGreaterThanOrEqual(sharpe);
    expect(metrics.cagrPct).toBeGreaterThanOrEqual(cagrPct);
  });
});
