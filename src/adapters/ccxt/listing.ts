import type { Exchange as Client, MarketInterface as Market } from 'ccxt';
import { closest } from 'fastest-levenshtein';
import { InputError } from '../../domain/errors.js';
import { splitSymbol } from '../../domain/market/instrument.js';
import { HOUR_MS } from '../../domain/time.js';
import { createClient } from './client.js';
import { explainFailure } from './failure.js';
import type { Source } from './source.js';

/** One symbol as an exchange lists it, with the keyless client that knows it. */
export interface Listing {
  client: Client;
  market: Market;
}

/** Exchanges change ticks and minimums at a few days' notice, and an unattended run lasts for months. */
const RELOAD_AFTER_MS = 6 * HOUR_MS;

const loaded = new Map<string, { client: Promise<Client>; at: number }>();

/** Runs public calls about one symbol. Whatever fails comes out as an error with a remedy. */
export async function withListing<T>(source: Source, symbol: string, use: (at: Listing) => Promise<T>): Promise<T> {
  const listing = await findListing(source, symbol);
  return use(listing).catch((error: unknown) => Promise.reject(explainFailure(error, source, listing.client)));
}

export async function findListing(source: Source, symbol: string): Promise<Listing> {
  const client = await sharedClient(source);
  const markets: Record<string, Market | undefined> = client.markets ?? {};
  const market = markets[source.market === 'spot' ? symbol : `${symbol}:${splitSymbol(symbol).quote}`];
  if (market) return { client, market };

  const listed = Object.values(markets)
    .filter(
      (other) => other?.active !== false && (source.market === 'spot' ? other?.spot : other?.swap && other.linear),
    )
    .map((other) => `${other?.base}/${other?.quote}`);
  const remedy =
    listed.length > 0 ? `Did you mean ${closest(symbol, listed)}?` : 'Change exchange.market or exchange.id.';
  throw new InputError(`${source.id} has no ${source.market} market ${symbol}. ${remedy}`);
}

/** Every adapter in the process shares one list of markets and one rate limiter. A failed load is not remembered. */
function sharedClient(source: Source): Promise<Client> {
  const key = [source.id, source.market, source.mode === 'demo', source.baseUrl].join(' ');
  const entry = loaded.get(key);
  if (entry && performance.now() - entry.at < RELOAD_AFTER_MS) return entry.client;
  const client = loadClient(source);
  // The old list serves until the new one has come, so that no stop waits for it or fails with it.
  const serving = { client: entry?.client ?? client, at: performance.now() };
  loaded.set(key, serving);
  client.then(
    () => Object.assign(serving, { client }),
    () => entry ?? loaded.delete(key),
  );
  return serving.client;
}

async function loadClient(source: Source): Promise<Client> {
  const client = await createClient(source);
  // Permission sets are most of Binance's list of spot markets, and nothing here reads them.
  const params = source.id === 'binance' && source.market === 'spot' ? { showPermissionSets: false } : {};
  await client.loadMarkets(false, params).catch((error) => Promise.reject(explainFailure(error, source, client)));
  return client;
}
