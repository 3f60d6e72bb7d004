import * as z from 'zod';
import { dailyKnownAt, fearGreedKnownAt } from '../../domain/market/availability.js';
import { DAY_MS, HOUR_MS } from '../../domain/time.js';
import { address, getJson, looseNumber } from './http.js';
import { HISTORY_DAYS, recent, type Source } from './source.js';

const fearGreedReply = z.object({ data: z.array(z.object({ value: looseNumber, timestamp: looseNumber })) });

const globalReply = z.object({
  data: z.object({ market_cap_percentage: z.object({ btc: z.number().min(1).max(100) }), updated_at: z.number() }),
});

const stablecoinReply = z.array(
  z.object({ date: looseNumber, totalCirculatingUSD: z.object({ peggedUSD: looseNumber.optional() }).nullish() }),
);

export function fearGreedSource(baseUrl: string): Source {
  return {
    feed: 'fearGreed',
    identity: baseUrl,
    provider: 'alternative.me',
    refreshMs: HOUR_MS,
    async fetch(now, _previous, signal) {
      const { data } = await getJson(address(baseUrl, '/fng/', { limit: `${HISTORY_DAYS}` }), fearGreedReply, signal);
      const rows = data
        .filter(({ value }) => value >= 0 && value <= 100)
        .map(({ timestamp, value }) => ({ knownAt: fearGreedKnownAt(timestamp * 1000), value }));
      return { series: { fearGreed: recent(rows, now) } };
    },
  };
}

/** The free API gives only the present value, so one a day is kept, and the 30-day change appears after a month. */
export function dominanceSource(baseUrl: string): Source {
  return {
    feed: 'dominance',
    identity: baseUrl,
    provider: 'CoinGecko',
    refreshMs: HOUR_MS,
    async fetch(now, previous, signal) {
      const { data } = await getJson(address(baseUrl, '/api/v3/global'), globalReply, signal);
      const latest = { knownAt: Math.min(now, data.updated_at * 1000), value: data.market_cap_percentage.btc };
      const daily = new Map(previous.series?.dominance?.map((item) => [Math.floor(item.knownAt / DAY_MS), item]));
      return { series: { dominance: recent([...daily.values(), latest], now) } };
    },
  };
}

export function stablecoinSource(baseUrl: string): Source {
  return {
    feed: 'stablecoins',
    identity: baseUrl,
    provider: 'DefiLlama',
    refreshMs: 3 * HOUR_MS,
    async fetch(now, _previous, signal) {
      const days = await getJson(address(baseUrl, '/stablecoincharts/all'), stablecoinReply, signal);
      const rows = days
        .map((day) => ({ knownAt: dailyKnownAt(day.date * 1000), value: day.totalCirculatingUSD?.peggedUSD ?? 0 }))
        .filter(({ value }) => value > 0);
      return { series: { stablecoins: recent(rows, now) } };
    },
  };
}
