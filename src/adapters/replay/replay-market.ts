import { InputError } from '../../domain/errors.js';
import { type Candle, candleEnd, type Timeframe, timeframeMs } from '../../domain/market/candle.js';
import { countWhile } from '../../domain/market/count-while.js';
import type { MarketHistory, Observation } from '../../domain/market/history.js';
import { IndicatorFold } from '../../domain/market/indicators.js';
import type { Instrument, Quote } from '../../domain/market/instrument.js';
import { resample } from '../../domain/market/resample.js';
import type { Reading } from '../../domain/market/snapshot.js';
import { MINUTE_MS } from '../../domain/time.js';
import type { MarketData } from '../../ports/market-data.js';
import type { ReplayClock } from '../clock/clocks.js';

const EIGHT_DECIMALS = '0.00000001';

/** Candles in time order, searched by their close. */
class Tape {
  readonly #closes: Float64Array;
  #askedFor = Number.NaN;
  #closed = 0;

  constructor(
    readonly candles: Candle[],
    readonly timeframe: Timeframe,
  ) {
    const ms = timeframe.endsWith('M') ? 0 : timeframeMs(timeframe);
    this.#closes = new Float64Array(candles.length);
    candles.forEach(({ time }, index) => {
      this.#closes[index] = ms ? time + ms : candleEnd(time, timeframe);
    });
  }

  closedBy(time: number): number {
    // The steps of one decision ask about the same moment a dozen times.
    if (time !== this.#askedFor) this.#seek(time);
    return this.#closed;
  }

  #seek(time: number): void {
    this.#askedFor = time;
    this.#closed = countWhile(this.#closes, (close) => close <= time);
  }

  between(from: number, to: number): Candle[] {
    return this.candles.slice(this.closedBy(from), this.closedBy(to));
  }
}

interface Replayed {
  fine: Tape;
  decision: Tape;
  funding: Observation[];
  instrument: Instrument;
  fold: IndicatorFold;
  reading?: Reading;
  /** Set while the backtester shows the steps a price from inside a candle. */
  shown?: number | undefined;
}

function instrumentOf(candles: readonly Candle[]): Instrument {
  // Eight decimals are too few for the price of a coin worth a few satoshis.
  const priceStep = (candles[0]?.close ?? 1) < 0.001 ? '0.0000000000000001' : EIGHT_DECIMALS;
  return { quantityStep: EIGHT_DECIMALS, priceStep, minQuantity: EIGHT_DECIMALS, maxQuantity: null, minNotional: '0' };
}

/** Venues stamp a settlement some milliseconds late. It must still come before an order placed on that hour. */
function asSettled({ knownAt, value }: Observation): Observation {
  return { knownAt: Math.floor(knownAt / MINUTE_MS) * MINUTE_MS, value };
}

/** Recorded markets, seen from the clock's time. */
export class ReplayMarket implements MarketData {
  readonly timeframe: Timeframe;
  readonly #symbols = new Map<string, Replayed>();

  constructor(
    histories: ReadonlyMap<string, MarketHistory>,
    wanted: Timeframe,
    readonly clock: ReplayClock,
  ) {
    this.timeframe = [...histories.values()].reduce(
      (coarsest, { timeframe }) => (timeframeMs(timeframe) > timeframeMs(coarsest) ? timeframe : coarsest),
      wanted,
    );
    for (const [symbol, { candles, timeframe, series }] of histories) {
      const fine = new Tape(candles, timeframe);
      const decision =
        timeframe === this.timeframe ? fine : new Tape(resample(candles, timeframe, this.timeframe), this.timeframe);
      this.#symbols.set(symbol, {
        fine,
        decision,
        funding: (series.funding ?? []).map(asSettled),
        instrument: instrumentOf(candles),
        fold: new IndicatorFold(decision.candles, this.timeframe),
      });
    }
  }

  #of(symbol: string): Replayed {
    const replayed = this.#symbols.get(symbol);
    if (!replayed) throw new InputError(`This replay has no market for ${symbol}.`);
    return replayed;
  }

  /** Every decision candle, later ones too. For whoever drives the clock, never for a step. */
  allCandles(symbol: string): readonly Candle[] {
    return this.#of(symbol).decision.candles;
  }

  /** Makes `quote` give this price, until it is called again without one. */
  showPrice(symbol: string, price?: number): void {
    this.#of(symbol).shown = price;
  }

  async reading(symbol: string): Promise<Reading> {
    const replayed = this.#of(symbol);
    const count = replayed.decision.closedBy(this.clock.now());
    if (count < replayed.fold.count) replayed.fold = new IndicatorFold(replayed.decision.candles, this.timeframe);
    if (!replayed.reading || count !== replayed.fold.count || count === 0)
      replayed.reading = replayed.fold.readAt(count);
    return replayed.reading;
  }

  async candles(symbol: string, from: number, to: number): Promise<Candle[]> {
    return this.#of(symbol).decision.between(from, Math.min(to, this.clock.now()));
  }

  async path(symbol: string, from: number, to: number): Promise<{ timeframe: Timeframe; candles: Candle[] }> {
    const { fine } = this.#of(symbol);
    return { timeframe: fine.timeframe, candles: fine.between(from, Math.min(to, this.clock.now())) };
  }

  /** The open of the candle that is running, so orders fill at the next open. Where none runs, the last close. */
  async quote(symbol: string): Promise<Quote> {
    const { fine, shown } = this.#of(symbol);
    const time = this.clock.now();
    const closed = fine.closedBy(time);
    const next = fine.candles[closed];
    const price = shown ?? (next && next.time <= time ? next.open : fine.candles[closed - 1]?.close);
    if (price === undefined) throw new InputError(`The candles of ${symbol} start after the decision time.`);
    return { bid: price, ask: price, time };
  }

  async instrument(symbol: string): Promise<Instrument> {
    return this.#of(symbol).instrument;
  }

  async fundingRates(symbol: string, from: number, to: number): Promise<Observation[]> {
    const { funding, shown } = this.#of(symbol);
    // A price from inside a candle came before the payment that is due at its close.
    const now = this.clock.now() - (shown === undefined ? 0 : 1);
    const settledBy = (time: number): number => countWhile(funding, ({ knownAt }) => knownAt <= time);
    return funding.slice(settledBy(from), settledBy(Math.min(to, now)));
  }
}
