import * as z from 'zod';
import type { Observation } from '../../domain/market/history.js';
import type { Listing } from './listing.js';

const ratesSchema = z.array(z.object({ timestamp: z.number(), fundingRate: z.number() }));

/** A perpetual's funding rates, as fractions, settled after `from` and by `to`, oldest first. */
export async function fetchFundingRates({ client, market }: Listing, from: number, to: number): Promise<Observation[]> {
  const rates = new Map<number, number>();
  const read = async (since: number, limit: number, params: object): Promise<number[]> => {
    const page = ratesSchema.parse(await client.fetchFundingRateHistory(market.symbol, since, limit, params));
    const fresh = page.filter(({ timestamp }) => timestamp > from && timestamp <= to && !rates.has(timestamp));
    for (const { timestamp, fundingRate } of fresh) rates.set(timestamp, fundingRate);
    return fresh.map(({ timestamp }) => timestamp);
  };

  if (client.id === 'okx' || client.id === 'bybit') {
    // These two answer with the newest rates in a span, so the pages run backwards.
    const limit = client.id === 'okx' ? 100 : 200;
    for (let until = to; until > from; ) {
      const times = await read(from + 1, limit, client.id === 'okx' ? { after: until + 1 } : { until });
      until = times.length < limit ? from : Math.min(...times) - 1;
    }
  } else {
    for (let since = from + 1; since <= to; ) {
      const times = await read(since, client.id === 'binance' ? 1000 : 100, {});
      const isLast = times.length === 0 || (client.id === 'binance' && times.length < 1000);
      since = (isLast ? to : Math.max(...times)) + 1;
    }
  }
  return [...rates].map(([knownAt, value]) => ({ knownAt, value })).sort((a, b) => a.knownAt - b.knownAt);
}
