import * as z from 'zod';

const address = z.url({ protocol: /^https?$/ });
const enabled = z.boolean().default(true);

type FeedSchema = z.ZodPrefault<z.ZodObject<{ enabled: typeof enabled; baseUrl: z.ZodDefault<typeof address> }>>;

function feed(baseUrl: string): FeedSchema {
  return z.strictObject({ enabled, baseUrl: address.default(baseUrl) }).prefault({});
}

export const feedsSchema = z.strictObject({
  /** False switches off every live feed. Replays read their folder regardless. */
  enabled,
  timeoutSeconds: z.number().positive().max(30).default(10),
  maxHeadlines: z.int().min(0).max(50).default(10),
  /** Funding, open interest and taker volume, from the configured exchange. */
  derivatives: z.strictObject({ enabled }).prefault({}),
  fearGreed: feed('https://api.alternative.me'),
  coinMetrics: feed('https://community-api.coinmetrics.io'),
  dominance: feed('https://api.coingecko.com'),
  stablecoins: feed('https://stablecoins.llama.fi'),
  /** Asked only when NEWSAPI_API_KEY is set. */
  newsApi: feed('https://newsapi.org'),
  rss: z
    .strictObject({
      enabled,
      urls: z
        .array(address)
        .max(20)
        .default(['https://www.coindesk.com/arc/outboundfeeds/rss', 'https://cointelegraph.com/rss']),
    })
    .prefault({}),
});
