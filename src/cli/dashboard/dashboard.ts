import { InputError } from '../../domain/errors.js';
import { accountSource } from '../../web/account-source.js';
import { serveDashboard } from '../../web/server.js';
import { createMarket } from '../../wiring/market.js';
import { openAccount } from '../../wiring/session.js';
import { catchStop } from '../catch-stop.js';
import type { AccountOptions } from '../options.js';
import { printResult } from '../output.js';

export async function dashboard(options: AccountOptions & { port: string }): Promise<void> {
  const port = Number(options.port);
  if (!/^\d+$/.test(options.port) || port > 65_535) {
    throw new InputError(`--port must be a number from 0 to 65535, not "${options.port}".`);
  }
  const account = await openAccount(options);
  try {
    const market = createMarket(account.settings, account.clock);
    const { url, close } = await serveDashboard(accountSource({ ...account, market }), port);
    const stopped = new Promise<void>((resolve) => catchStop(() => resolve()));
    printResult(
      options.json,
      { url },
      () => `Dashboard: ${url}\nIt is read-only and open to this machine alone. Press Ctrl+C to stop.`,
    );
    await stopped;
    await close();
  } finally {
    await account.close();
  }
}
