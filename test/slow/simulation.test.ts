import { expect, test } from 'vitest';
import { runCampaign } from '../simulation/campaign.js';
import { CHANCES } from '../simulation/chaos.js';
import { campaignWithout } from '../simulation/mutations.js';

async function violationsOf(campaign, runs) {
  const violations = [];
  const summary = await campaign({ seed: 1, runs, onViolation: (seed, text) => violations.push(`${seed} ${text}`) });
  return { violations, summary };
}

test('4,000 runs, each with a fault, show no violation', async () => {
  const { violations, summary } = await violationsOf(runCampaign, 4000);
  expect(violations).toEqual([]);
  expect(summary.runsWithoutFault).toBe(0);
  expect(Object.keys(summary.byFault).sort()).toEqual(Object.keys(CHANCES).sort());
  expect(summary.bySymbols[20]).toBeGreaterThan(20);
  expect(Object.keys(summary.byExit).sort().join()).toBe('by_hand,close,judge,no_stop,stop,target,trailing_stop');
});

test.for([
  ['claim', 'at most one entry per verdict'],
  ['lookup', 'the ledger equals the exchange'],
  ['stop-or-close', 'each position has exactly one stop or is closed'],
  ['reservation', 'no limit is exceeded'],
  ['risk-budget', 'open risk never passes its cap'],
  ['pending-risk', 'open risk never passes its cap'],
  ['places', 'no limit is exceeded'],
  ['deadline', 'the record says what happened'],
  ['revision', 'the ledger equals the exchange'],
  ['outcome', 'nothing stays blocked'],
  ['throttling', 'no position is closed while it could have a stop'],
  ['new-rules', 'no position is closed while it could have a stop'],
  ['hand-stops', 'no position is closed while it could have a stop'],
  ['account', "nothing is sent to another account's coins"],
  ['sync', 'the ledger equals the exchange'],
])('without the %s rule, it is no longer true that %s', async ([rule, promise]) => {
  const { violations } = await violationsOf(await campaignWithout(rule), 300);
  expect(violations.join()).toContain(promise);
});
