import { TRADING_VENUES } from '../adapters/ccxt/source.js';
import { currencyConflict } from '../domain/account/currency.js';
import { InputError } from '../domain/errors.js';
import { exchangeSchema } from '../domain/settings/exchange.js';
import type { Settings } from '../domain/settings/settings.js';
import { harmOf, type Venue, venueName } from '../domain/triggers/harmful-change.js';
import type { Store, Table } from '../ports/store.js';
import { readAccount } from '../steps/trading/account-item.js';
import { accountKeyOf, installationOf } from './core.js';

export interface StoredAccount {
  venue: Venue;
  accountKey: string;
  store: Store;
}

/** Every account that can hold real orders, and its paper twin. They are few, so no list of those in use can go stale. */
export async function possibleAccounts(table: Table): Promise<StoredAccount[]> {
  const installation = await installationOf(table);
  return TRADING_VENUES.flatMap((id) =>
    (['spot', 'perpetual'] as const).flatMap((market) =>
      (['paper', 'demo', 'live'] as const).map((mode) => {
        const venue = exchangeSchema.parse({ id, market, mode });
        const accountKey = accountKeyOf(installation, venue);
        return { venue, accountKey, store: table.storeFor(accountKey) };
      }),
    ),
  );
}

/**
 * Throws unless every real position and order stays in care under `next`, and its ledger keeps its currency. An account
 * that cannot be read throws too.
 */
export async function refuseHarmfulChange(table: Table, next: Settings | null, remedy: string): Promise<void> {
  const accounts = await possibleAccounts(table);
  const real = accounts.filter(({ venue }) => venue.mode !== 'paper');
  const harms = await Promise.all(real.map(async ({ venue, store }) => harmOf(venue, await readAccount(store), next)));
  const found = harms.filter((harm) => harm !== null);
  if (found.length > 0) throw new InputError(`${found.join('\n')}\n${remedy}`);
  const chosen = next && accounts.find(({ venue }) => venueName(venue) === venueName(next.exchange));
  const conflict = chosen && currencyConflict(await readAccount(chosen.store), next.symbols[0] as string);
  if (conflict) throw new InputError(conflict);
}
