import * as z from 'zod';
import { COIN_NAMES } from '../../domain/market/coin-names.js';
import { NEWS_WINDOW_MS, tidyHeadline } from '../../domain/market/headlines.js';
import type { Headline } from '../../domain/market/history.js';
import { isoTime, MINUTE_MS } from '../../domain/time.js';
import { address, getJson, getText } from './http.js';
import { type Delivery, FeedError, type Source } from './source.js';

const MAX_HEADLINES = 300;
const MAX_QUERY_LENGTH = 500;
/** 72 requests a day, within the 100 of NewsAPI's smallest plan. */
const NEWSAPI_REFRESH_MS = 20 * MINUTE_MS;
const NAMES_A_ZONE = /\d:\d\d(\.\d+)?\s*(Z|UTC?|GMT|[ECMP][SD]T|(GMT)?[+-]\d\d:?\d\d)\s*$/i;

const newsApiReply = z.object({
  articles: z.array(
    z.object({
      title: z.string().nullish(),
      publishedAt: z.string().nullish(),
      source: z.object({ name: z.string().nullish() }).nullish(),
    }),
  ),
});

/** A time without a zone is the publisher's local time, which could be most of a day off: that item is undated. */
function headlineOf(title: unknown, published: unknown, source: string): Headline[] {
  if (typeof title !== 'string' || typeof published !== 'string') return [];
  const stamp = published.slice(0, 100).trim();
  return NAMES_A_ZONE.test(stamp) ? [tidyHeadline({ time: Date.parse(stamp), title, source })] : [];
}

/** A feed shows its last few items, often less than a day's, so earlier ones are kept, with their first time. */
function gathered(fresh: Headline[], previous: Delivery, now: number): Delivery {
  const current = [...fresh, ...(previous.headlines ?? [])].filter(
    ({ time, title }) => title && time > now - NEWS_WINDOW_MS && time <= now + 5 * MINUTE_MS,
  );
  const distinct = [...new Map(current.map((headline) => [headline.title, headline])).values()];
  return { headlines: distinct.sort((a, b) => a.time - b.time).slice(-MAX_HEADLINES) };
}

export function rssSource(link: string): Source {
  const url = new URL(link);
  const provider = url.hostname.replace(/^www\./, '');
  return {
    feed: 'rss',
    identity: link,
    provider,
    refreshMs: 5 * MINUTE_MS,
    async fetch(now, previous, signal) {
      const [xml, { default: Parser }] = await Promise.all([getText(url, signal), import('rss-parser')]);
      const { items } = await new Parser().parseString(xml.trim()).catch(() => {
        throw new FeedError('sent something that is not RSS or Atom');
      });
      const fresh = items.flatMap((item) => headlineOf(item.title, item.pubDate ?? item.date, provider));
      return gathered(fresh, previous, now);
    },
  };
}

/** One query for all the coins, as many as fit. */
function queryFor(coins: string[]): string {
  return coins
    .map((coin) => ` OR "${COIN_NAMES[coin]?.[0] ?? coin}"`)
    .reduce((query, term) => (query.length + term.length > MAX_QUERY_LENGTH ? query : query + term), 'crypto');
}

export function newsApiSource(baseUrl: string, key: string, coins: string[]): Source {
  const q = queryFor(coins);
  return {
    feed: 'newsApi',
    identity: `${baseUrl} ${q}`,
    provider: 'NewsAPI',
    refreshMs: NEWSAPI_REFRESH_MS,
    retryMs: NEWSAPI_REFRESH_MS,
    async fetch(now, previous, signal) {
      const from = isoTime(now - NEWS_WINDOW_MS).slice(0, 19);
      const query = { q, from, searchIn: 'title', sortBy: 'publishedAt', pageSize: '100' };
      const url = address(baseUrl, '/v2/everything', query);
      const { articles } = await getJson(url, newsApiReply, signal, { 'x-api-key': key });
      const fresh = articles
        .filter(({ title }) => title !== '[Removed]')
        .flatMap(({ title, publishedAt, source }) => headlineOf(title, publishedAt, source?.name ?? 'NewsAPI'));
      return gathered(fresh, previous, now);
    },
  };
}
