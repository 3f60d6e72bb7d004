import { InputError, UnlistedError } from '../../domain/errors.js';
import { type Candle, type Timeframe, timeframeMs } from '../../domain/market/candle.js';
import type { Observation } from '../../domain/market/history.js';
import { candlesNeeded, MIN_CANDLES, readIndicators } from '../../domain/market/indicators.js';
import type { Instrument, Quote } from '../../domain/market/instrument.js';
import { resample } from '../../domain/market/resample.js';
import type { Reading } from '../../domain/market/snapshot.js';
import type { Clock } from '../../ports/clock.js';
import type { MarketData } from '../../ports/market-data.js';
import { fetchCandles, timeframesOf } from './candles.js';
import { fetchFundingRates } from './funding-rates.js';
import { instrumentOf } from './instrument.js';
import { type Listing, reloadListings, withListing } from './listing.js';
import { asCaller, type Priority } from './pacing/caller.js';
import { quoteReader } from './quotes.js';
import type { Source } from './source.js';

/** A day and a half of minutes. A longer span comes in coarser candles, so that it never takes many requests. */
const MAX_PATH_CANDLES = 2200;

/** Public prices from any exchange that ccxt knows. */
export class CcxtMarket implements MarketData {
  readonly #readings = new Map<string, Reading>();
  readonly #readQuote = quoteReader();

  constructor(
    private readonly source: Source,
    readonly timeframe: Timeframe,
    private readonly clock: Clock,
  ) {}

  async reading(symbol: string): Promise<Reading> {
    const now = this.clock.now();
    const stepMs = timeframeMs(this.timeframe);
    const lastClose = Math.floor(now / stepMs) * stepMs;
    const known = this.#readings.get(symbol);
    if (known?.closeTime === lastClose) return known;

    const candles = await this.candles(symbol, lastClose - candlesNeeded(this.timeframe) * stepMs, now);
    if (candles.length < MIN_CANDLES) {
      throw new InputError(
        `${this.source.id} has only ${candles.length} recent ${this.timeframe} candles of ${symbol}, and the ` +
          `indicators need ${MIN_CANDLES}. Choose a symbol that has traded for longer, or a shorter timeframe.`,
      );
    }
    const reading = readIndicators(candles, this.timeframe);
    this.#readings.set(symbol, reading);
    return reading;
  }

  candles(symbol: string, from: number, to: number): Promise<Candle[]> {
    const until = this.#notAfterNow(to);
    const stepMs = timeframeMs(this.timeframe);
    return this.#ask(symbol, async (listing) => {
      const offered = timeframesOf(listing.client).findLast((timeframe) => stepMs % timeframeMs(timeframe) === 0);
      if (!offered) {
        throw new InputError(`${this.source.id} has no candles that make up ${this.timeframe}. Change timeframe.`);
      }
      const candles = await fetchCandles(listing, offered, Math.floor(from / stepMs) * stepMs, until);
      return timeframeMs(offered) === stepMs ? candles : resample(candles, offered, this.timeframe);
    });
  }

  path(symbol: string, from: number, to: number): Promise<{ timeframe: Timeframe; candles: Candle[] }> {
    const until = this.#notAfterNow(to);
    return this.#ask(symbol, async (listing) => {
      const offered = timeframesOf(listing.client);
      const timeframe =
        offered.find((finest) => (until - from) / timeframeMs(finest) <= MAX_PATH_CANDLES) ?? offered.at(-1) ?? '1d';
      return { timeframe, candles: await fetchCandles(listing, timeframe, from, until) };
    });
  }

  /** Stops and exits wait for quotes and rules, so both are urgent. */
  async quote(symbol: string): Promise<Quote> {
    return { ...(await this.#ask(symbol, this.#readQuote, 'urgent')), time: this.clock.now() };
  }

  async instrument(symbol: string, fresh = false): Promise<Instrument> {
    if (fresh) await asCaller({ clock: this.clock, priority: 'urgent' }, () => reloadListings(this.source, this.clock));
    const read = async (listing: Listing): Promise<Instrument> => {
      if (fresh && listing.market.active === false)
        throw new UnlistedError(`${this.source.id} has halted or delisted ${symbol}.`);
      return instrumentOf(listing);
    };
    return this.#ask(symbol, read, 'urgent');
  }

  async fundingRates(symbol: string, from: number, to: number): Promise<Observation[]> {
    if (this.source.market === 'spot') return [];
    const until = this.#notAfterNow(to);
    return this.#ask(symbol, (listing) => fetchFundingRates(listing, from, until));
  }

  #ask<T>(symbol: string, use: (at: Listing) => Promise<T>, priority: Priority = 'ordinary'): Promise<T> {
    return asCaller({ clock: this.clock, priority }, () => withListing(this.source, symbol, use));
  }

  /** Read before a request, never after: a candle that closes while the reply is on its way was sent unfinished. */
  #notAfterNow(time: number): number {
    return Math.min(time, this.clock.now());
  }
}
