import { type FeedData, feedReader } from '../../domain/market/feed-reading.js';
import type { FeedReading } from '../../domain/market/snapshot.js';
import type { Feeds } from '../../ports/feeds.js';

const NO_DATA: FeedData = { series: {}, headlines: [] };

/** Feeds from each symbol's files. The switches of the live feeds do not apply: the folder says what there is. */
export function createReplayFeeds(histories: ReadonlyMap<string, FeedData>, maxHeadlines: number): Feeds {
  const readers = new Map<string, (at: number) => FeedReading>();
  const readingAt = (symbol: string, at: number): FeedReading => {
    let reader = readers.get(symbol);
    if (!reader) {
      reader = feedReader(histories.get(symbol) ?? NO_DATA, symbol, maxHeadlines);
      readers.set(symbol, reader);
    }
    return reader(at);
  };
  return {
    read: async (symbol, at) => readingAt(symbol, at),
    headlines: async (symbol, at) => readingAt(symbol, at).headlines,
  };
}
