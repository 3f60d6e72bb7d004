import { ExchangeError, InputError } from '../../domain/errors.js';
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
import { findListing, reloadListings, withListing } from './listing.js';
import type { Source } from './source.js';

/** A day and a half of minutes. A longer span comes in coarser candles, so that it never takes many requests. */
const MAX_PATH_CANDLES = 2200;
/** The shallowest book that Binance, KuCoin and HTX all serve. */
const BOOK_DEPTH = 20;

/** Public prices from any exchange that ccxt knows. */
export class CcxtMarket implements MarketData {
  readonly #readings = new Map<string, Reading>();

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
    return withListing(this.source, symbol, async (listing) => {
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
    return withListing(this.source, symbol, async (listing) => {
      const offered = timeframesOf(listing.client);
      const timeframe =
        offered.find((finest) => (until - from) / timeframeMs(finest) <= MAX_PATH_CANDLES) ?? offered.at(-1) ?? '1d';
      return { timeframe, candles: await fetchCandles(listing, timeframe, from, until) };
    });
  }

  quote(symbol: string): Promise<Quote> {
    return withListing(this.source, symbol, async ({ client, market }) => {
      // Binance's futures ticker has no bid or ask, and some other exchanges' have none either.
      const hasTicker = client.has.fetchTicker && !(client.id === 'binance' && market.swap);
      let { bid, ask }: { bid?: number; ask?: number } = hasTicker ? await client.fetchTicker(market.symbol) : {};
      if (!bid || !ask) {
        const book = await client.fetchOrderBook(market.symbol, BOOK_DEPTH);
        bid = book.bids[0]?.[0];
        ask = book.asks[0]?.[0];
      }
      if (!bid || !ask) throw new ExchangeError(`${client.id} quotes no price for ${symbol}. Trading may be halted.`);
      return { bid, ask, time: this.clock.now() };
    });
  }

  async instrument(symbol: string, fresh = false): Promise<Instrument> {
    if (fresh) await reloadListings(this.source, this.clock);
    return instrumentOf(await findListing(this.source, symbol));
  }

  async fundingRates(symbol: string, from: number, to: number): Promise<Observation[]> {
    if (this.source.market === 'spot') return [];
    const until = this.#notAfterNow(to);
    return withListing(this.source, symbol, (listing) => fetchFundingRates(listing, from, until));
  }

  /** Read before a request, never after: a candle that closes while the reply is on its way was sent unfinished. */
  #notAfterNow(time: number): number {
    return Math.min(time, this.clock.now());
  }
}
