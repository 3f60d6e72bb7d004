import type { Exchange as Client } from 'ccxt';
import * as z from 'zod';
import { InputError } from '../../domain/errors.js';
import { type Candle, type Timeframe, timeframeMs } from '../../domain/market/candle.js';
import { DAY_MS } from '../../domain/time.js';
import type { Listing } from './listing.js';

const USUAL_PAGE = 100;
const LARGEST_PAGE = 1000;

const price = z.number().positive();
const volume = z.number().nullish();
const rowsSchema = z.array(z.tuple([z.number(), price, price, price, price, volume], volume));

/** The exchange's timeframes that divide a day, finest first. */
export function timeframesOf(client: Client): Timeframe[] {
  if (!client.has.fetchOHLCV) throw new InputError(`${client.id} publishes no candles. Choose another exchange.id.`);
  return (Object.keys(client.timeframes ?? {}) as Timeframe[])
    .filter((timeframe) => /^\d+[mhd]$/.test(timeframe) && DAY_MS % timeframeMs(timeframe) === 0)
    .sort((a, b) => timeframeMs(a) - timeframeMs(b));
}

/** The candles that close after `from` and by `to`, oldest first, a request at a time. A page may be empty. */
export async function* candlePages(
  { client, market }: Listing,
  timeframe: Timeframe,
  from: number,
  to: number,
): AsyncGenerator<Candle[]> {
  const stepMs = timeframeMs(timeframe);
  const pageSize = Math.min(client.featureValue(market.symbol, 'fetchOHLCV', 'limit') || USUAL_PAGE, LARGEST_PAGE);
  let since = Math.floor(from / stepMs) * stepMs;
  while (since + stepMs <= to) {
    // One more than is needed, for the exchanges that count the unfinished candle.
    const limit = Math.min(pageSize, Math.floor((to - since) / stepMs) + 1);
    const rows = rowsSchema.parse(await client.fetchOHLCV(market.symbol, timeframe, since, limit));
    const page = rows
      .filter(([time], index) => time >= since && time + stepMs <= to && time !== rows[index + 1]?.[0])
      .map(([time, open, high, low, close, volume, takerBuyVolume]): Candle => {
        const candle = { time, open, high, low, close, volume: volume ?? 0 };
        return typeof takerBuyVolume === 'number' ? { ...candle, takerBuyVolume } : candle;
      });
    yield page;
    // An empty page is not the end: some exchanges answer for a window, and this one may lie before the listing.
    since = Math.max((rows.at(-1)?.[0] ?? since + (limit - 1) * stepMs) + stepMs, since + stepMs);
  }
}

export async function fetchCandles(
  listing: Listing,
  timeframe: Timeframe,
  from: number,
  to: number,
): Promise<Candle[]> {
  const candles: Candle[] = [];
  for await (const page of candlePages(listing, timeframe, from, to)) candles.push(...page);
  return candles;
}
