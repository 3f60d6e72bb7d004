import type { Candle, Timeframe } from '../domain/market/candle.js';
import type { Observation } from '../domain/market/history.js';
import type { Instrument, Quote } from '../domain/market/instrument.js';
import type { Reading } from '../domain/market/snapshot.js';

/** Public prices. Only closed candles come out, oldest first, and never one that closes after the clock's time. */
export interface MarketData {
  /** The timeframe of decisions: the configured one, or a coarser file's own. */
  readonly timeframe: Timeframe;
  /** The indicators at the newest closed candle. Too few candles are an InputError. */
  reading(symbol: string): Promise<Reading>;
  /** Decision candles that close after `from` and by `to`. */
  candles(symbol: string, from: number, to: number): Promise<Candle[]>;
  /** The finest candles at hand that close after `from` and by `to`: minutes when live, a file's own in a replay. */
  path(symbol: string, from: number, to: number): Promise<{ timeframe: Timeframe; candles: Candle[] }>;
  quote(symbol: string): Promise<Quote>;
  /**
   * An unknown symbol is an UnlistedError. The rules may be hours old, unless they are asked for `fresh`, and then a
   * symbol that is halted is one too.
   */
  instrument(symbol: string, fresh?: boolean): Promise<Instrument>;
  /** A perpetual's funding rates, as fractions, settled after `from` and by `to`. */
  fundingRates(symbol: string, from: number, to: number): Promise<Observation[]>;
}
