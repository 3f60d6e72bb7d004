import { expect, it } from 'vitest';
import { simulatedMarket } from '../../src/adapters/replay/simulated-market.js';
import { runComparison, seeingAdvocates } from '../support/backtests.js';

const walk = (seed) =>
  simulatedMarket({ seed, timeframe: '4h', volatilityPct: 3, phases: [{ days: 580, driftPct: 0 }] });

it('claims an edge in at most 5% of markets that have none', async () => {
  const markets = 100;
  let claims = 0;
  let tested = 0;
  for (let seed = 1; seed <= markets; seed++) {
    const verdicts = (await runComparison(walk(seed))).differences.map(({ verdict }) => verdict);
    if (verdicts.includes('better')) claims++;
    if (!verdicts.includes('too_little_data')) tested++;
  }
  console.log(`An edge was claimed in ${claims} of ${markets} markets; ${tested} had enough trades for every test.`);
  expect(tested).toBeGreaterThan(0.8 * markets);
  expect(claims).toBeLessThanOrEqual(0.05 * markets);
});

it('finds a planted edge in at least 80% of markets', async () => {
  const markets = 20;
  let found = 0;
  for (let seed = 101; seed <= 100 + markets; seed++) {
    const market = walk(seed);
    const { differences } = await runComparison(market, seeingAdvocates(market));
    if (differences.find(({ against }) => against === 'judge alone').verdict === 'better') found++;
  }
  console.log(`The planted edge was found in ${found} of ${markets} markets.`);
  expect(found).toBeGreaterThanOrEqual(0.8 * markets);
});
