import { ADX, ATR, EMA, RSI, SMA } from 'technicalindicators';
import { InputError } from '../errors.js';
import { DAY_MS } from '../time.js';
import { type Candle, candleEnd, type Timeframe, timeframeMs } from './candle.js';
import { RollingMedian } from './rolling-median.js';
import type { Reading } from './snapshot.js';
import { addWindowFacts, priceScale, round } from './window-facts.js';

/** ADX needs 160 candles to settle, and the volatility median 180 after ATR's own 14. */
export const MIN_CANDLES = 200;
const LIVE_CANDLES = 500;
const PERIOD = 14;
const MEDIAN_CANDLES = 180;

function dailyTrendCandles(timeframe: Timeframe): number {
  return Math.max(2, Math.round((50 * DAY_MS) / timeframeMs(timeframe)));
}

/** How many candles a live run reads, so that it agrees with a replay that has read the whole history. */
export function candlesNeeded(timeframe: Timeframe): number {
  return Math.max(LIVE_CANDLES, dailyTrendCandles(timeframe));
}

export function requireCandles(count: number, timeframe: Timeframe): void {
  if (count >= MIN_CANDLES) return;
  throw new InputError(
    `Too few candles: ${count} closed ${timeframe} candles lie before the decision time, and the indicators need ${MIN_CANDLES}. Give a longer history or a later time.`,
  );
}

const ema = (period: number): EMA => new EMA({ period, values: [] });
const ranges = (): ConstructorParameters<typeof ATR>[0] => ({ period: PERIOD, high: [], low: [], close: [] });

/** The library's own types leave out that `nextValue` takes a candle here. */
interface AdxStream {
  nextValue(candle: Candle): { adx: number; pdi: number; mdi: number } | undefined;
}
const adxStream = (): AdxStream => new ADX(ranges()) as unknown as AdxStream;

/** The indicators as one fold over a list of candles. It only moves forward, and reads each candle once. */
export class IndicatorFold {
  #count = 0;
  #adx = adxStream();
  readonly #atr = new ATR(ranges());
  readonly #rsi = new RSI({ period: PERIOD, values: [] });
  readonly #emas = { fast: ema(12), slow: ema(26), signal: ema(9), of20: ema(20), of50: ema(50) };
  readonly #dailyTrend: SMA;
  readonly #volatility = new RollingMedian(MEDIAN_CANDLES);
  #directional: ReturnType<AdxStream['nextValue']>;
  readonly #last = { atr: 0, rsi: 50, ema20: 0, ema50: 0, histogram: 0, dailyTrend: 0 };

  constructor(
    private readonly candles: readonly Candle[],
    private readonly timeframe: Timeframe,
  ) {
    this.#dailyTrend = new SMA({ period: dailyTrendCandles(timeframe), values: [] });
  }

  get count(): number {
    return this.#count;
  }

  #add(candle: Candle): void {
    const { close } = candle;
    const last = this.#last;
    const emas = this.#emas;
    this.#directional = this.#adx.nextValue(candle);
    // Flat candles divide zero by zero, which would leave ADX at NaN for good.
    if (Number.isNaN(this.#directional?.adx)) {
      this.#adx = adxStream();
      this.#directional = undefined;
    }
    const atr = this.#atr.nextValue(candle);
    if (atr !== undefined) this.#volatility.add(atr / close);
    last.atr = atr ?? 0;
    last.rsi = this.#rsi.nextValue(close) ?? 50;
    last.ema20 = emas.of20.nextValue(close) ?? close;
    last.ema50 = emas.of50.nextValue(close) ?? close;
    last.dailyTrend = this.#dailyTrend.nextValue(close) ?? 0;
    const fast = emas.fast.nextValue(close);
    const slow = emas.slow.nextValue(close);
    if (fast !== undefined && slow !== undefined) {
      last.histogram = fast - slow - (emas.signal.nextValue(fast - slow) ?? fast - slow);
    }
  }

  /** The reading at the close of the first `count` candles. */
  readAt(count: number): Reading {
    requireCandles(count, this.timeframe);
    const newest = this.candles[count - 1] as Candle;
    // The first reading warms up on as many candles as a live run reads, however long the history before them.
    this.#count ||= Math.max(0, count - candlesNeeded(this.timeframe));
    while (this.#count < count) this.#add(this.candles[this.#count++] as Candle);

    const { close } = newest;
    const last = this.#last;
    const scale = priceScale(close);
    const facts: Reading['facts'] = {
      close,
      ema20: round(last.ema20, scale),
      ema50: round(last.ema50, scale),
      macd_histogram: round(last.histogram, scale),
      atr: round(last.atr, scale),
      atr_pct: round((100 * last.atr) / close, 100),
    };
    addWindowFacts(facts, this.candles, count, this.timeframe);
    if (last.dailyTrend > 0) facts.sma_50d = round(last.dailyTrend, scale);
    // On prices that have stopped moving, the oscillators hold their old values or report an extreme.
    if (this.#directional && facts.support !== facts.resistance) {
      facts.rsi = last.rsi;
      facts.adx = round(this.#directional.adx, 1e4);
      facts.plus_di = round(this.#directional.pdi, 100);
      facts.minus_di = round(this.#directional.mdi, 100);
    }
    const median = this.#volatility.median();
    if (median > 0) facts.volatility_ratio = round(last.atr / close / median, 1e4);
    return { closeTime: candleEnd(newest.time, this.timeframe), facts };
  }
}

export function readIndicators(candles: readonly Candle[], timeframe: Timeframe): Reading {
  return new IndicatorFold(candles, timeframe).readAt(candles.length);
}
