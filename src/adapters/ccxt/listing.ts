import type { Exchange as Client, MarketInterface as Market } from 'ccxt';
import { UnlistedError } from '../../domain/errors.js';
import { splitSymbol } from '../../domain/market/instrument.js';
import { HOUR_MS } from '../../domain/time.js';
import type { Clock } from '../../ports/clock.js';
import { createClient } from './client.js';
import { explainFailure } from './failure.js';
import { asCaller, currentCaller } from './pacing/caller.js';
import type { Source } from './source.js';
import { suggestSymbol } from './suggest-symbol.js';

/** One symbol as an exchange lists it, with the keyless client that knows it. */
export interface Listing {
  client: Client;
  market: Market;
}

/** Exchanges change ticks and minimums at a few days' notice, and an unattended run lasts for months. */
const RELOAD_AFTER_MS = 6 * HOUR_MS;

/** The list runs to megabytes, and fifty symbols may each find their rules changed. */
const FRESH_FOR_MS = 5000;

interface Loaded {
  client: Promise<Client>;
  at: number;
  /** The last reload that was asked for. It has no `endedAt` while it is under way. */
  reload?: { done: Promise<void>; endedAt?: number };
}

const loaded = new Map<string, Loaded>();

const keyOf = ({ id, market, mode, baseUrl }: Source): string => [id, market, mode === 'demo', baseUrl].join(' ');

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
  const remedy = listed.length > 0 ? suggestSymbol(symbol, listed) : 'Change exchange.market or exchange.id.';
  throw new UnlistedError(`${source.id} has no ${source.market} market ${symbol}. ${remedy}`);
}

/** Reads the list of markets again, for all its users, unless that has just been done. A failure leaves the old list. */
export function reloadListings(source: Source, clock: Clock): Promise<void> {
  const entry = loaded.get(keyOf(source));
  if (!entry) return Promise.resolve();
  const last = entry.reload;
  if (last && Math.abs(clock.now() - (last.endedAt ?? clock.now())) < FRESH_FOR_MS) return last.done;
  const reload: NonNullable<Loaded['reload']> = {
    done: replaceClient(source, entry).finally(() => {
      reload.endedAt = clock.now();
    }),
  };
  entry.reload = reload;
  return reload.done;
}

/** Every adapter in the process shares one list of markets. A failed first load is not remembered. */
function sharedClient(source: Source): Promise<Client> {
  const key = keyOf(source);
  const entry = loaded.get(key);
  if (!entry) {
    const client = loadClient(source);
    loaded.set(key, { client, at: performance.now() });
    client.catch(() => loaded.delete(key));
    return client;
  }
  // The old list serves until the new one has come, so that no stop waits for it or fails with it.
  if (performance.now() - entry.at >= RELOAD_AFTER_MS) replaceClient(source, entry).catch(() => {});
  return entry.client;
}

async function replaceClient(source: Source, entry: Loaded): Promise<void> {
  entry.at = performance.now();
  entry.client = Promise.resolve(await loadClient(source));
}

async function loadClient(source: Source): Promise<Client> {
  const client = await createClient(source);
  // Permission sets are most of Binance's list of spot markets, and nothing here reads them.
  const params = source.id === 'binance' && source.market === 'spot' ? { showPermissionSets: false } : {};
  // Every request waits for the list, whoever happened to ask for it.
  const caller = { clock: currentCaller().clock, priority: 'urgent' } as const;
  await asCaller(caller, () => client.loadMarkets(false, params)).catch((error) =>
    Promise.reject(explainFailure(error, source, client)),
  );
  return client;
}
