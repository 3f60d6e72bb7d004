import { createHash } from 'node:crypto';
import { simulate } from './run.js';

const add = (totals, key, count) => {
  totals[key] = (totals[key] ?? 0) + count;
};
const total = (counts) => Object.values(counts).reduce((a, b) => a + b, 0);

/** Runs the seeds from `seed` on. The digest covers every order and fill, so equal digests mean an exact replay. */
export async function runCampaign({ seed, runs, onViolation = () => {}, onWorld }) {
  const summary = {
    seed,
    runs,
    faults: 0,
    violations: 0,
    runsWithoutFault: 0,
    orders: 0,
    bySymbols: {},
    byFault: {},
    byExit: {},
  };
  const digest = createHash('sha256');
  for (let run = 0; run < runs; run++) {
    const result = await simulate(seed + run, onWorld);
    for (const [kind, count] of Object.entries(result.faults)) add(summary.byFault, kind, count);
    add(summary.bySymbols, result.symbols, 1);
    for (const reason of result.exits) add(summary.byExit, reason, 1);
    for (const violation of result.violations) onViolation(result.seed, violation);
    summary.faults += total(result.faults);
    summary.runsWithoutFault += total(result.faults) === 0 ? 1 : 0;
    summary.violations += result.violations.length;
    summary.orders += result.orders;
    digest.update(result.digest);
  }
  return { ...summary, digest: digest.digest('hex').slice(0, 16) };
}
