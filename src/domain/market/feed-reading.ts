import type { FactName } from './facts.js';
import { type FeedFacts, feedFactReader } from './feed-facts.js';
import { newsReader } from './headlines.js';
import type { MarketHistory } from './history.js';
import type { FeedReading } from './snapshot.js';

export type FeedData = Pick<MarketHistory, 'series' | 'headlines'>;

/** A feed counts as missing when it gives none of these facts. */
const WITNESSES = {
  derivatives: ['funding_rate_pct', 'open_interest_usd'],
  fearGreed: ['fear_greed'],
  coinMetrics: ['active_addresses', 'mvrv', 'exchange_netflow_usd'],
  dominance: ['btc_dominance_pct'],
  stablecoins: ['stablecoin_supply_usd'],
} satisfies Record<string, FactName[]>;

const NOTHING_RECENT = 'no recent data';

function missingFeeds({ facts }: FeedFacts): Record<string, string> {
  const missing: Record<string, string> = {};
  for (const feed in WITNESSES) {
    const names = WITNESSES[feed as keyof typeof WITNESSES];
    if (names.every((name) => facts[name] === undefined)) missing[feed] = NOTHING_RECENT;
  }
  return missing;
}

/** What the feeds had said by a time. Live runs and replays both read them through this. */
export function feedReader(
  { series, headlines }: FeedData,
  symbol: string,
  limit: number,
): (at: number) => FeedReading {
  const factsAt = feedFactReader(series);
  const newsAt = newsReader(headlines, symbol, limit);
  let quiet: FeedReading | undefined;
  return (at) => {
    const current = factsAt(at);
    const { facts, knownAt } = current;
    const news = newsAt(at);
    if (!news) {
      if (quiet?.facts !== facts) {
        quiet = { facts, knownAt, headlines: [], missing: missingFeeds(current) };
        quiet.missing.news = NOTHING_RECENT;
      }
      return quiet;
    }
    const reading: FeedReading = {
      facts: { ...facts, news_count_24h: news.count },
      knownAt: { ...knownAt, news_count_24h: news.knownAt },
      headlines: news.headlines,
      missing: missingFeeds(current),
    };
    if (news.count > 0) {
      reading.facts.news_tone = news.tone;
      reading.knownAt.news_tone = news.knownAt;
    }
    return reading;
  };
}
