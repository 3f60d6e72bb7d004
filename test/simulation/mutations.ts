import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

/** Safety rules, each with the edit to the production source that takes it out. */
export const MUTATIONS = {
  claim: { file: 'send-order.ts', from: 'await worker.commit(claim);', to: 'worker.account = claim(worker.account);' },
  lookup: {
    file: 'send-order.ts',
    from: "result.outcome === 'rejected'",
    to: '/rejected|unresolved/.test(result.outcome)',
  },
  'stop-or-close': {
    file: 'failed-order.ts',
    from: "withExit(position, 'no_stop')",
    to: '{ ...position, stopRetryAt: now + RETRY_MS }',
  },
  reservation: { file: 'ledger.ts', from: 'let exposure = reservedOf(account);', to: 'let exposure = dec(0);' },
  'risk-budget': { file: 'sizing.ts', from: ' - openRiskOf(account, settings)', to: '' },
  'pending-risk': { file: 'ledger.ts', from: 'if (!proposal) continue;', to: 'continue;' },
  places: { file: 'budget.ts', from: ' + pendingEntries(account).length', to: '' },
  deadline: { file: 'tracked-order.ts', from: 'sendBy + receiveWindowMs + GRACE_MS', to: '0' },
  revision: { file: 'order-worker.ts', from: 'throw new Overtaken();', to: ';' },
  outcome: { file: 'deliver.ts', from: 'await store.put(EXECUTIONS, entry.planId, entry.action, ABSENT);', to: '' },
  throttling: {
    file: 'send-order.ts',
    from: "if (result.outcome === 'rejected') return",
    to: 'if (/rejected|throttled/.test(result.outcome)) return',
  },
  'new-rules': { file: 'look-around.ts', from: 'instrument(symbol, true)', to: 'instrument(symbol)' },
  'hand-stops': { file: 'look-around.ts', from: 'stops.length > 0', to: 'false' },
  account: { file: 'verify-account.ts', from: 'throw refusal(', to: 'refusal(', times: 2 },
  // This one is the store's rule: it answers only once a write is on the disk.
  sync: {
    file: 'faulty-store.ts',
    from: 'items.sync(written);',
    to: 'scheduler.after(900, () => items.sync(written));',
  },
};

/** `runCampaign`, built from the production source without one rule. */
export async function campaignWithout(rule) {
  const { file, from, to, times = 1 } = MUTATIONS[rule];
  let edits = 0;
  const mutate = async ({ path }) => {
    const parts = (await readFile(path, 'utf8')).split(from);
    edits += parts.length - 1;
    return { contents: parts.join(to), loader: 'ts' };
  };
  const folder = await mkdtemp(join(tmpdir(), 'tribunal-mutant-'));
  try {
    const outfile = join(folder, 'campaign.cjs');
    await build({
      entryPoints: [fileURLToPath(new URL('campaign.ts', import.meta.url))],
      outfile,
      bundle: true,
      platform: 'node',
      plugins: [
        { name: 'mutate', setup: (bundler) => bundler.onLoad({ filter: new RegExp(`[\\\\/]${file}$`) }, mutate) },
      ],
    });
    if (edits !== times) throw new Error(`The "${rule}" mutation matches ${file} ${edits} times. Bring it up to date.`);
    return createRequire(import.meta.url)(outfile).runCampaign;
  } finally {
    await rm(folder, { recursive: true });
  }
}
