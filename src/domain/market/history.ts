import * as z from 'zod';
import type { Candle, Timeframe } from './candle.js';

export const headlineSchema = z.object({ time: z.number(), title: z.string(), source: z.string() });
export type Headline = z.infer<typeof headlineSchema>;

export interface Observation {
  /** When the value could first have been read, which is later than the period it describes. */
  knownAt: number;
  value: number;
}

export type SeriesName =
  | 'funding'
  | 'openInterest'
  | 'takerBuyShare'
  | 'fearGreed'
  | 'dominance'
  | 'stablecoins'
  | 'activeAddresses'
  | 'transactions'
  | 'hashRate'
  | 'mvrv'
  | 'exchangeInflow'
  | 'exchangeOutflow'
  | 'exchangeSupply';

/** Each series is oldest first. */
export type FeedSeries = Partial<Record<SeriesName, Observation[]>>;

/** All that is known of one symbol's past: a market folder or a simulated market. Lists are oldest first. */
export interface MarketHistory {
  candles: Candle[];
  timeframe: Timeframe;
  series: FeedSeries;
  headlines: Headline[];
}
