import type { okx } from 'ccxt';
import * as z from 'zod';
import { ExchangeError } from '../../domain/errors.js';
import type { FeedSeries, Observation } from '../../domain/market/history.js';
import type { Settings } from '../../domain/settings/settings.js';
import { DAY_MS, HOUR_MS } from '../../domain/time.js';
import { fetchCandles } from './candles.js';
import { fetchFundingRates } from './funding-rates.js';
import { contractSize } from './instrument.js';
import { type Listing, withListing } from './listing.js';
import type { Source } from './source.js';

const DAYS = 10;
const HOURS_OF_TAKER_VOLUME = 24;

const okxTakerVolume = z.object({ data: z.array(z.tuple([z.coerce.number(), z.coerce.number(), z.coerce.number()])) });

/**
 * What the symbol's perpetual says about the crowd, for spot traders too: funding as a fraction, open interest in USD,
 * and the takers' buys as a share (0 to 1) of the last day's volume. A series that fails is left out, and this throws
 * only when none came.
 */
export async function fetchDerivatives(settings: Settings, symbol: string, now: number): Promise<FeedSeries> {
  // A demo venue's crowd is not the market's.
  const source: Source = { ...settings.exchange, market: 'perpetual', mode: 'paper' };
  const readers = {
    funding: (listing: Listing) => fetchFundingRates(listing, now - DAYS * DAY_MS, now),
    openInterest: (listing: Listing) => openInterest(listing, now),
    takerBuyShare: (listing: Listing) => takerBuyShare(listing, now),
  };
  const results = await Promise.allSettled(
    Object.entries(readers).map(async ([name, read]) => [name, await withListing(source, symbol, read)] as const),
  );
  const found = results.flatMap((result) =>
    result.status === 'fulfilled' && result.value[1][0] ? [result.value] : [],
  );
  if (found.length > 0) return Object.fromEntries(found);
  throw (
    results.find((result) => result.status === 'rejected')?.reason ??
    new ExchangeError(`${source.id} has no recent funding or open interest for ${symbol}.`)
  );
}

async function openInterest(listing: Listing, now: number): Promise<Observation[]> {
  const { client, market } = listing;
  const rows = await client.fetchOpenInterestHistory(market.symbol, '1d', undefined, DAYS);
  // Bybit counts coins, both sides added up. One side is valued at the close on which it was counted.
  const inCoins = rows.some((row) => row.openInterestValue === undefined);
  const days = inCoins ? await fetchCandles(listing, '1d', now - (DAYS + 1) * DAY_MS, now) : [];
  return rows
    .map(({ timestamp = Number.NaN, openInterestValue, openInterestAmount, info }) => {
      const price = days.findLast((day) => day.time + DAY_MS <= timestamp)?.close;
      const coins = Number(info?.singleOpenInterest ?? openInterestAmount) * Number(contractSize(market));
      return { knownAt: timestamp, value: inCoins ? coins * Number(price) : Number(openInterestValue) };
    })
    .filter(({ knownAt, value }) => knownAt <= now && value > 0)
    .sort((a, b) => a.knownAt - b.knownAt);
}

async function takerBuyShare(listing: Listing, now: number): Promise<Observation[]> {
  const knownAt = Math.floor(now / HOUR_MS) * HOUR_MS;
  const hours = await takerVolume(listing, knownAt - HOURS_OF_TAKER_VOLUME * HOUR_MS, knownAt);
  const bought = hours.reduce((sum, hour) => sum + hour.bought, 0);
  const traded = hours.reduce((sum, hour) => sum + hour.traded, 0);
  const value = bought / traded;
  return hours.length === HOURS_OF_TAKER_VOLUME && value >= 0 ? [{ knownAt, value }] : [];
}

/** Hour by hour. ccxt has no call for it, and of the large exchanges only these two publish it. */
async function takerVolume(listing: Listing, from: number, to: number): Promise<{ bought: number; traded: number }[]> {
  const { client, market } = listing;
  if (client.id === 'binance') {
    const candles = await fetchCandles(listing, '1h', from, to);
    return candles.map((candle) => ({ bought: Number(candle.takerBuyVolume), traded: candle.volume }));
  }
  if (client.id !== 'okx') return [];
  const query = { instId: market.id, period: '1H', limit: HOURS_OF_TAKER_VOLUME + 2 };
  const { data } = okxTakerVolume.parse(await (client as okx).publicGetRubikStatTakerVolumeContract(query));
  return data
    .filter(([time]) => time >= from && time < to)
    .map(([, sold, bought]) => ({ bought, traded: bought + sold }));
}
