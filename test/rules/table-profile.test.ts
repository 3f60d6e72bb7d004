import { expect, it } from 'vitest';
import { simulatedMarket } from '../../src/adapters/replay/simulated-market.js';
import { runBacktest } from '../support/backtests.js';

const OFF = { enabled: false };

// The figures are those of the first release's `tribunal backtest` on these candles. It replayed no trigger.
it.each([
  ['spot', 21, '19628.488027285936917'],
  ['perpetual', 41, '29329.624092396223958'],
])('the table profile trades on %s as it always has', async (market, trades, finalEquity) => {
  const phases = [0.6, 0, -0.6, 0.1, 0.5].map((driftPct) => ({ days: 100, driftPct }));
  const settings = {
    risk: { profile: 'table' },
    exchange: { market },
    triggers: { priceDeviation: OFF, priceSpike: OFF, reviewDue: OFF },
  };
  const { result } = await runBacktest(simulatedMarket({ seed: 3, phases }), { settings });
  expect([result.trades.length, result.ledger.finalEquity]).toEqual([trades, finalEquity]);
});
