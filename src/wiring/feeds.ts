import { fetchDerivatives } from '../adapters/ccxt/derivatives.js';
import { coinMetricsSource } from '../adapters/feeds/coin-metrics.js';
import { FeedCache } from '../adapters/feeds/feed-cache.js';
import { liveFeeds, type Sources } from '../adapters/feeds/live-feeds.js';
import { dominanceSource, fearGreedSource, stablecoinSource } from '../adapters/feeds/market-wide.js';
import { newsApiSource, rssSource } from '../adapters/feeds/news.js';
import { type FeedCheck, probe } from '../adapters/feeds/probe.js';
import type { Source } from '../adapters/feeds/source.js';
import { splitSymbol } from '../domain/market/instrument.js';
import type { Settings } from '../domain/settings/settings.js';
import { MINUTE_MS } from '../domain/time.js';
import type { Feeds } from '../ports/feeds.js';
import type { Secrets } from '../ports/secrets.js';
import type { Core } from '../steps/context.js';

type Parts = Pick<Core, 'settings' | 'clock'> & { secrets: Secrets };

function derivativesSource(settings: Settings, symbol: string): Source {
  const { id, baseUrl = '' } = settings.exchange;
  return {
    feed: 'derivatives',
    identity: `${id} ${baseUrl} ${symbol}`,
    provider: id,
    refreshMs: 15 * MINUTE_MS,
    fetch: async (now) => ({ series: await fetchDerivatives(settings, symbol, now) }),
  };
}

function sourcesOf({ settings, secrets }: Parts): Sources {
  const { feeds } = settings;
  if (!feeds.enabled) return { news: [], seriesFor: () => [] };
  const coins = settings.symbols.map((symbol) => splitSymbol(symbol).base);
  const key = secrets.NEWSAPI_API_KEY?.trim();
  return {
    news: [
      ...(feeds.rss.enabled ? feeds.rss.urls.map(rssSource) : []),
      ...(feeds.newsApi.enabled && key ? [newsApiSource(feeds.newsApi.baseUrl, key, coins)] : []),
    ],
    seriesFor: (symbol) =>
      [
        feeds.derivatives.enabled && derivativesSource(settings, symbol),
        feeds.fearGreed.enabled && fearGreedSource(feeds.fearGreed.baseUrl),
        feeds.coinMetrics.enabled && coinMetricsSource(feeds.coinMetrics.baseUrl, splitSymbol(symbol).base, coins),
        feeds.dominance.enabled && dominanceSource(feeds.dominance.baseUrl),
        feeds.stablecoins.enabled && stablecoinSource(feeds.stablecoins.baseUrl),
      ].filter((source) => source !== false),
  };
}

/** Live feeds. Nothing is contacted until the first call. */
export function createFeeds(parts: Parts & Pick<Core, 'store'>): Feeds {
  const { timeoutSeconds, maxHeadlines } = parts.settings.feeds;
  return liveFeeds(sourcesOf(parts), new FeedCache(parts.store, parts.clock, timeoutSeconds * 1000), maxHeadlines);
}

/** Asks every feed that is switched on once, for the first symbol. Never throws. */
export function probeFeeds(parts: Parts): Promise<FeedCheck[]> {
  const {
    symbols: [symbol = ''],
    feeds,
  } = parts.settings;
  const { news, seriesFor } = sourcesOf(parts);
  const check = (source: Source): Promise<FeedCheck> =>
    probe(source, splitSymbol(symbol).base, parts.clock.now(), feeds.timeoutSeconds * 1000);
  return Promise.all([...seriesFor(symbol), ...news].map(check));
}
