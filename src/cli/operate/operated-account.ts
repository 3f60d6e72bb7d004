import { loadConfig } from '../../config/load-config.js';
import { activeSymbols } from '../../domain/account/health.js';
import { venueName } from '../../domain/triggers/harmful-change.js';
import { readAccount } from '../../steps/trading/account-item.js';
import { type CloseReport, type CloseRequest, closePositions } from '../../steps/trading/close-positions.js';
import { possibleAccounts } from '../../wiring/accounts.js';
import { type LocalAccount, openLocalAccount } from '../../wiring/local-account.js';
import type { AccountOptions } from '../options.js';

export interface OperatedAccount extends LocalAccount {
  closePositions(request: CloseRequest): Promise<CloseReport>;
}

/** No model or feed is set up, so a missing key or a dead service of theirs cannot stand in the way. */
async function open(options: AccountOptions): Promise<OperatedAccount> {
  const config = await loadConfig(options);
  if (options.aws) return (await import('../../wiring/deployed.js')).openDeployed(config);
  const account = await openLocalAccount(config, options.dataDir);
  const { settings, store, clock } = account;
  return {
    ...account,
    async closePositions(request) {
      const market = (await import('../../wiring/market.js')).createMarket(settings, clock);
      const exchange = (await import('../../wiring/exchange.js')).createExchange({ ...config, store, clock, market });
      return closePositions({ ...account, market, exchange }, request);
    },
  };
}

export async function operate(
  options: AccountOptions,
  work: (account: OperatedAccount) => Promise<void>,
): Promise<void> {
  const account = await open(options);
  try {
    await work(account);
  } finally {
    await account.close();
  }
}

/** Real positions that the settings no longer point at. Without this, a changed `mode` would look like being flat. */
export async function openElsewhere({ table, accountKey }: OperatedAccount): Promise<string[]> {
  const others = (await possibleAccounts(table)).filter(
    (other) => other.venue.mode !== 'paper' && other.accountKey !== accountKey,
  );
  const lines = others.map(async ({ venue, store }) => {
    const symbols = activeSymbols(await readAccount(store)).join(', ');
    return (
      symbols &&
      `${symbols} is still open on the ${venueName(venue)} account. Set \`exchange\` back to it to manage or close that.`
    );
  });
  return (await Promise.all(lines)).filter(Boolean);
}
