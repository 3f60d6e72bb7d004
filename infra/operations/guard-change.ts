import { openTable } from '../../src/adapters/dynamodb/table.js';
import { printProgress } from '../../src/cli/output.js';
import type { Settings } from '../../src/domain/settings/settings.js';
import { abandoned } from '../../src/domain/triggers/harmful-change.js';
import type { Table } from '../../src/ports/store.js';
import { readAccount } from '../../src/steps/trading/account-item.js';
import { pauseForChange } from '../../src/steps/trading/pause.js';
import { refuseHarmfulChange } from '../../src/wiring/accounts.js';
import { installationOf } from '../../src/wiring/core.js';
import { findDeployed } from '../../src/wiring/deployed.js';

export interface Target {
  name: string;
  region: string;
}

/** The table outlives both stacks, so it is asked directly. Null only when DynamoDB says that there is none. */
export async function findTable({ name, region }: Target): Promise<Table | null> {
  const table = openTable(name, region);
  try {
    await installationOf(table);
    return table;
  } catch (error) {
    await table.close();
    if ((error as Error).name === 'ResourceNotFoundException') return null;
    throw error;
  }
}

/**
 * Runs `change` unless it would abandon a real position or order; `next` is null for a destroy. A deploy takes minutes,
 * so entries are paused before the check and until the end. A change that fails half-way leaves them paused.
 */
export async function guardChange(target: Target, next: Settings | null, change: () => Promise<void>): Promise<void> {
  const table = await findTable(target);
  if (!table) return change();
  const deployed = await findDeployed(target);
  try {
    const atRisk = deployed && abandoned(deployed.settings.exchange, deployed.settings.symbols, next).length > 0;
    const held = atRisk && !(await readAccount(deployed.store)).paused ? deployed.store : null;
    if (held) await pauseForChange(held, true);
    const remedy = deployed
      ? 'Close it with `tribunal close --aws`, or wait until it has closed, and try again.'
      : 'Deploy the earlier settings again, and close it with `tribunal close --aws`.';
    await refuseHarmfulChange(table, next, remedy).catch(async (error: unknown) => {
      if (held) await pauseForChange(held, false);
      throw error;
    });
    if (held)
      printProgress('Entries are paused during the change. If it fails, `tribunal resume --aws` allows them again.');
    await change();
    if (held) await pauseForChange(held, false);
  } finally {
    await Promise.all([table.close(), deployed?.close()]);
  }
}
