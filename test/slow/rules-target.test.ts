import { join } from 'node:path';
import { mean } from 'simple-statistics';
import { describe, expect, it } from 'vitest';
import { readMarket } from '../../src/adapters/files/market-folder.js';
import { simulatedMarket } from '../../src/adapters/replay/simulated-market.js';
import { runBacktest } from '../support/backtests.js';
import { realData } from '../support/real-data.js';

it('keeps a rise and sits out a fall', async () => {
  const phases = [0.6, -0.6, 0.6, -0.6].map((driftPct) => ({ days: 150, driftPct }));
  const { metrics, buyAndHold } = (await runBacktest(simulatedMarket({ seed: 1, phases }))).result;
  expect(metrics.sharpe).toBeGreaterThan(buyAndHold.sharpe + 1);
  expect(metrics.maxDrawdownPct).toBeLessThan(buyAndHold.maxDrawdownPct / 3);
});

describe.runIf(realData)('on real data', () => {
  it.each(['', 'candles.csv'])(
    "matches buy and hold's mean Sharpe ratio on BTC and ETH with a third of its drawdown (%j)",
    async (file) => {
      const results = [];
      for (const coin of ['btc', 'eth']) {
        const history = await readMarket(join(realData, coin, file));
        results.push((await runBacktest({ [`${coin.toUpperCase()}/USDT`]: history })).result);
      }
      const meanSharpe = (of) => mean(results.map((result) => result[of].sharpe));
      expect(meanSharpe('metrics')).toBeGreaterThanOrEqual(meanSharpe('buyAndHold'));
      for (const { metrics, buyAndHold } of results)
        expect(metrics.maxDrawdownPct).toBeLessThan(buyAndHold.maxDrawdownPct / 3);
    },
  );
});
