import { createHash, randomUUID } from 'node:crypto';
import * as z from 'zod';
import type { Settings } from '../domain/settings/settings.js';
import type { Collection, Store } from '../ports/store.js';
import { updateItem } from '../ports/update-item.js';
import type { Core } from '../steps/context.js';
import { promptsVersion } from './prompts.js';

/** The key of the few items that belong to a table as a whole and to none of its accounts. */
export const INSTALLATION_SCOPE = 'installation';

export const INSTALLATION: Collection<string> = { name: 'id', format: 1, schema: z.string() };

export function uniqueId(): string {
  return randomUUID().replaceAll('-', '');
}

/** Made on a table's first use and kept in it, so that a retained table keeps its orders and its ledger. */
export function installationOf(table: { storeFor(accountKey: string): Store }): Promise<string> {
  return updateItem(table.storeFor(INSTALLATION_SCOPE), INSTALLATION, 'id', '', (id) => id || uniqueId().slice(0, 8));
}

export function accountKeyOf(
  installation: string,
  { id, market, mode }: Settings['exchange'],
  replay?: string,
): string {
  return [installation, id, market, replay === undefined ? mode : `replay-${replay}`].join('#');
}

export function configVersion(settings: Settings): string {
  return createHash('sha256').update(JSON.stringify(settings)).digest('hex').slice(0, 12);
}

export function createCore(parts: Omit<Core, 'versions' | 'uniqueId'>): Core {
  return {
    ...parts,
    uniqueId,
    versions: { config: configVersion(parts.settings), prompts: promptsVersion(parts.settings) },
  };
}
