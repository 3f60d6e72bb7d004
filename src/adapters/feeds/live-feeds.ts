import { feedReader } from '../../domain/market/feed-reading.js';
import { splitSymbol } from '../../domain/market/instrument.js';
import type { FeedReading } from '../../domain/market/snapshot.js';
import type { Feeds } from '../../ports/feeds.js';
import type { FeedCache } from './feed-cache.js';
import { dataFor, type Source } from './source.js';

/** The sources that are switched on. */
export interface Sources {
  news: Source[];
  seriesFor(symbol: string): Source[];
}

export function liveFeeds(sources: Sources, cache: FeedCache, maxHeadlines: number): Feeds {
  async function readingFrom(asked: Source[], symbol: string, at: number): Promise<FeedReading> {
    const answers = await Promise.all(asked.map(async (source) => ({ source, ...(await cache.read(source)) })));
    const deliveries = answers.map(({ delivery }) => delivery);
    const reading = feedReader(dataFor(splitSymbol(symbol).base, deliveries), symbol, maxHeadlines)(at);
    const missing = Object.entries(reading.missing).map(([feed, reason]) => {
      const own = answers.filter(({ source }) => (sources.news.includes(source) ? 'news' : source.feed) === feed);
      const problems = own.flatMap(({ problem }) => problem ?? []).join('; ');
      return [feed, own.length > 0 ? problems || reason : 'switched off'];
    });
    return { ...reading, missing: Object.fromEntries(missing) };
  }
  return {
    read: (symbol, at) => readingFrom([...sources.seriesFor(symbol), ...sources.news], symbol, at),
    headlines: async (symbol, at) => (await readingFrom(sources.news, symbol, at)).headlines,
  };
}
