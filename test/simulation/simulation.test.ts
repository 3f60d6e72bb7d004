import { expect, test } from 'vitest';
import { runCampaign } from './campaign.js';
import { campaignWithout } from './mutations.js';

test('200 runs with faults show no violation', async () => {
  const violations = [];
  const summary = await runCampaign({ seed: 1, runs: 200, onViolation: (...found) => violations.push(found) });
  expect(violations).toEqual([]);
  expect(summary.runsWithoutFault).toBe(0);
  expect(summary.orders).toBeGreaterThan(1000);
});

test.for([
  [38_556, 'a balance that lags hides the dust of an earlier trade'],
  [42_456, 'a balance that lags leaves dust behind a sale of the whole position'],
])('seed %d, in which %s, shows no violation', async ([seed]) => {
  expect((await runCampaign({ seed, runs: 1 })).violations).toBe(0);
});

test('a seed replays exactly, and another differs', async () => {
  const first = await runCampaign({ seed: 7, runs: 5 });
  expect(await runCampaign({ seed: 7, runs: 5 })).toEqual(first);
  expect((await runCampaign({ seed: 12, runs: 5 })).digest).not.toBe(first.digest);
});

test('without the room left in the risk budget, open risk passes its cap', async () => {
  const violations = [];
  const campaign = await campaignWithout('risk-budget');
  await campaign({ seed: 1, runs: 50, onViolation: (_seed, text) => violations.push(text) });
  expect(violations.join()).toContain('open risk never passes its cap');
});

test.for(['claim', 'lookup'])('without the %s the ledger parts from the exchange', async (rule) => {
  const violations = [];
  await (await campaignWithout(rule))({ seed: 1, runs: 25, onViolation: (_seed, text) => violations.push(text) });
  expect(violations.join()).toContain('the ledger equals the exchange');
});
