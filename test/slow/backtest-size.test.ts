import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, it } from 'vitest';
import { simulatedMarket } from '../../src/adapters/replay/simulated-market.js';
import { scratch, tribunal, writeCandles } from '../support/cli.js';

it.each([
  ['1m', 700, 2600],
  ['1h', 41_667, 166_000],
])('backtests a million %s candles in under 1 GB', async (timeframe, days, decisions) => {
  const cwd = scratch();
  const phases = [{ days, driftPct: 0.02 }];
  const { candles } = simulatedMarket({ seed: 1, timeframe, phases, start: Date.UTC(1980, 0, 1) });
  writeCandles(join(cwd, 'big.csv'), candles);
  const probe = join(cwd, 'peak.mjs');
  writeFileSync(probe, "process.on('exit', () => console.error('peak kB', process.resourceUsage().maxRSS));");

  const env = { NODE_OPTIONS: `--import ${pathToFileURL(probe)}` };
  const { json, stderr } = await tribunal(['backtest', '--market', 'big.csv', '--json'], { cwd, env });
  expect(candles.length).toBeGreaterThanOrEqual(1e6);
  expect(json().decisions.total).toBeGreaterThan(decisions);
  expect(1024 * Number(/peak kB (\d+)/.exec(stderr)[1])).toBeLessThan(1e9);
});
