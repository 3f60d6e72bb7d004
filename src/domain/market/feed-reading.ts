import type { Facts } from './facts.js';
import { feedFactReader } from './feed-facts.js';
import { newsReader } from './headlines.js';
import type { MarketHistory } from './history.js';
import type { FeedReading } from './snapshot.js';

export type FeedData = Pick<MarketHistory, 'series' | 'headlines'>;

const NOTHING_RECENT = 'no recent data';

function missingFeeds(facts: Facts, hasNews: boolean): Record<string, string> {
  const missing: Record<string, string> = {};
  if ((facts.funding_rate_pct ?? facts.open_interest_usd) === undefined) missing.derivatives = NOTHING_RECENT;
  if (facts.fear_greed === undefined) missing.fearGreed = NOTHING_RECENT;
  if ((facts.active_addresses ?? facts.mvrv ?? facts.exchange_netflow_usd) === undefined)
    missing.coinMetrics = NOTHING_RECENT;
  if (facts.btc_dominance_pct === undefined) missing.dominance = NOTHING_RECENT;
  if (facts.stablecoin_supply_usd === undefined) missing.stablecoins = NOTHING_RECENT;
  if (!hasNews) missing.news = NOTHING_RECENT;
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
    const { facts, knownAt } = factsAt(at);
    const news = newsAt(at);
    if (!news) {
      if (quiet?.facts !== facts) quiet = { facts, knownAt, headlines: [], missing: missingFeeds(facts, false) };
      return quiet;
    }
    const reading: FeedReading = {
      facts: { ...facts, news_count_24h: news.count },
      knownAt: { ...knownAt, news_count_24h: news.knownAt },
      headlines: news.headlines,
      missing: missingFeeds(facts, true),
    };
    if (news.count > 0) {
      reading.facts.news_tone = news.tone;
      reading.knownAt.news_tone = news.knownAt;
    }
    return reading;
  };
}
