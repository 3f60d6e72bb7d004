import { systemClock } from '../adapters/clock/clocks.js';
import type { Config } from '../config/load-config.js';
import { openDatabase } from '../local/database.js';
import type { Notifier } from '../ports/notifier.js';
import type { Table } from '../ports/store.js';
import type { Core } from '../steps/context.js';
import { accountKeyOf, createCore, installationOf } from './core.js';
import { createChatNotifier } from './notifier.js';

export interface Closable {
  /** Delivers what is queued for chat and lets go of the table. */
  close(): Promise<void>;
}

export interface LocalAccount extends Core, Closable {
  table: Table;
}

/** The account of a data folder that the settings name, or a new one for a replay. */
export async function openLocalAccount(
  { settings, secrets }: Config,
  dataDir: string,
  replay?: string,
): Promise<LocalAccount> {
  let alerts: Notifier | undefined;
  const table = await openDatabase(dataDir, (message) => {
    console.warn(message);
    alerts?.notify({ kind: 'alert', code: 'folder_locked', symbol: null, message });
  });
  try {
    const installation = await installationOf(table);
    const accountKey = accountKeyOf(installation, settings.exchange, replay);
    const store = table.storeFor(accountKey);
    const notifier = await createChatNotifier({ settings, secrets, store });
    alerts = notifier;
    const close = async (): Promise<void> => {
      await notifier.flush();
      await table.close();
    };
    return { ...createCore({ settings, installation, accountKey, store, clock: systemClock, notifier }), table, close };
  } catch (error) {
    await table.close();
    throw error;
  }
}
