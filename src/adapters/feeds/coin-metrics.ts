import * as z from 'zod';
import { dailyKnownAt } from '../../domain/market/availability.js';
import { COIN_METRICS } from '../../domain/market/coin-metrics.js';
import type { FeedSeries } from '../../domain/market/history.js';
import { DAY_MS, HOUR_MS, isoDate } from '../../domain/time.js';
import { address, getJson, looseNumber } from './http.js';
import { HISTORY_DAYS, recent, type Source } from './source.js';

/** A hundred symbols then take the ten requests that are allowed at once, and each answer fits one stored item. */
const COINS_PER_REQUEST = 10;

const reply = z.object({ data: z.array(z.object({ asset: z.string(), time: z.string() }).catchall(looseNumber)) });

function seriesOf(rows: z.infer<typeof reply>['data'], now: number): FeedSeries {
  const entries = Object.entries(COIN_METRICS).map(([series, metric]) => {
    const observations = rows.map((row) => ({
      knownAt: dailyKnownAt(Date.parse(row.time)),
      value: Number(row[metric]),
    }));
    return [series, recent(observations, now)];
  });
  return Object.fromEntries(entries);
}

/** The request that covers `coin`, along with its neighbours among the configured coins. */
export function coinMetricsSource(baseUrl: string, coin: string, configured: string[]): Source {
  const start = Math.floor(configured.indexOf(coin) / COINS_PER_REQUEST) * COINS_PER_REQUEST;
  const coins = start < 0 ? [coin] : configured.slice(start, start + COINS_PER_REQUEST);
  return {
    feed: 'coinMetrics',
    identity: `${baseUrl} ${coins}`,
    provider: 'Coin Metrics',
    refreshMs: HOUR_MS,
    async fetch(now, _previous, signal) {
      const url = address(baseUrl, '/v4/timeseries/asset-metrics', {
        assets: coins.join(',').toLowerCase(),
        metrics: Object.values(COIN_METRICS).join(','),
        frequency: '1d',
        start_time: isoDate(now - HISTORY_DAYS * DAY_MS),
        // Every row fits one page.
        page_size: '1000',
        // Otherwise one metric that is paid, or absent for one coin, fails the whole request.
        ignore_forbidden_errors: 'true',
        ignore_unsupported_errors: 'true',
      });
      const { data } = await getJson(url, reply, signal);
      const rowsOf = (name: string): typeof data => data.filter(({ asset }) => asset === name.toLowerCase());
      return { coins: Object.fromEntries(coins.map((name) => [name, seriesOf(rowsOf(name), now)])) };
    },
  };
}
