import { TribunalError } from '../../domain/errors.js';
import type { FeedData } from '../../domain/market/feed-reading.js';
import type { FeedSeries, Headline, Observation } from '../../domain/market/history.js';
import { DAY_MS } from '../../domain/time.js';

/** Enough for a 7-day mean and its change over 30 days. */
export const HISTORY_DAYS = 42;

/** What one request brought. `coins` holds the series that differ from coin to coin. */
export interface Delivery {
  series?: FeedSeries | undefined;
  coins?: Record<string, FeedSeries> | undefined;
  headlines?: Headline[] | undefined;
}

/** One request to one provider, whose answer is cached and shared. */
export interface Source {
  /** The feed's name in the settings. */
  feed: string;
  /** All that the answer depends on. It is hashed before it is stored, because an address may hold a token. */
  identity: string;
  /** The provider, as messages name it. */
  provider: string;
  refreshMs: number;
  /** How long to wait after a failure, if not the usual minute. */
  retryMs?: number;
  /** `previous` lets a feed that shows only the present build up a history. */
  fetch(now: number, previous: Delivery, signal: AbortSignal): Promise<Delivery>;
}

export class FeedError extends TribunalError {
  override name = 'FeedError';
  /** The wait that the provider asked for. */
  retryAfterMs = 0;
}

/** Oldest first, and no more than the facts need. */
export function recent(observations: Observation[], now: number): Observation[] {
  const kept = observations.filter(
    ({ knownAt, value }) => Number.isFinite(value) && Math.abs(now - knownAt) < HISTORY_DAYS * DAY_MS,
  );
  return [...new Map(kept.map((item) => [item.knownAt, item])).values()].sort((a, b) => a.knownAt - b.knownAt);
}

export function dataFor(coin: string, deliveries: Delivery[]): FeedData {
  return {
    series: Object.assign({}, ...deliveries.flatMap(({ series, coins }) => [series, coins?.[coin]])),
    headlines: deliveries.flatMap(({ headlines = [] }) => headlines).sort((a, b) => a.time - b.time),
  };
}
