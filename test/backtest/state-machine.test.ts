import { expect, it } from 'vitest';
import { simulatedMarket } from '../../src/adapters/replay/simulated-market.js';
import { DAY_MS } from '../../src/domain/time.js';
import { createEngine } from '../../src/local/engine.js';
import { runBacktest } from '../support/backtests.js';

const phases = [
  { days: 56, driftPct: 0.5 },
  { days: 8, driftPct: -2.5 },
  { days: 17, driftPct: 1.8 },
];
const market = simulatedMarket({ seed: 3, phases, feeds: true });
const bounds = { from: Date.UTC(2024, 0, 1) + 50 * DAY_MS };

it.each([
  ['the defaults', {}],
  [
    'revision, the table and perpetuals',
    { debate: { revision: true }, risk: { profile: 'table' }, exchange: { market: 'perpetual' } },
  ],
])('gives the same month of decisions and trades through the state machine, with %s', async (_title, settings) => {
  const direct = await runBacktest(market, { settings, bounds });
  const decide = (context, trigger) => createEngine(context).run(trigger);
  const machine = await runBacktest(market, { settings, bounds, decide });

  expect(direct.result.decisions.byTrigger).toMatchObject({ schedule: 31 * 4, price_deviation: expect.any(Number) });
  expect(direct.result.trades.length).toBeGreaterThan(1);
  expect(machine.decisions).toEqual(direct.decisions);
  expect(machine.result).toEqual(direct.result);
});
