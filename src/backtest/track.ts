import type { Position } from '../domain/account/account.js';
import { type Candle, candleEnd, type Timeframe } from '../domain/market/candle.js';
import { countWhile } from '../domain/market/count-while.js';
import type { MarketHistory } from '../domain/market/history.js';
import { signOf } from '../domain/risk/action.js';

/** An open position in floats, which is exact enough to tell when the production steps must look at it. */
interface Exposure {
  position: Position;
  sign: 1 | -1;
  quantity: number;
  stop: number;
  target: number | null;
}

/** One symbol's place in its own candles. */
export class Track {
  /** The last that has closed. Before the first there is none, and no position that could ask for it. */
  candle: Candle;
  nextClose = 0;
  exposure: Exposure | null = null;
  readonly timeframe: Timeframe;
  readonly #candles: readonly Candle[];
  #index: number;
  #decisionIndex: number;

  constructor(
    readonly symbol: string,
    { candles, timeframe }: MarketHistory,
    private readonly decisionCloses: readonly number[],
    start: number,
  ) {
    this.#candles = candles;
    this.timeframe = timeframe;
    this.#index = countWhile(candles, ({ time }) => candleEnd(time, timeframe) <= start) - 1;
    this.#decisionIndex = countWhile(decisionCloses, (close) => close <= start);
    this.candle = candles[this.#index] as Candle;
    this.#lookAhead();
  }

  #lookAhead(): void {
    const next = this.#candles[this.#index + 1];
    this.nextClose = next ? candleEnd(next.time, this.timeframe) : Number.POSITIVE_INFINITY;
  }

  /** Closes the next candle, and tells whether a decision candle has closed since the one before. */
  advance(): boolean {
    const time = this.nextClose;
    this.candle = this.#candles[++this.#index] as Candle;
    this.#lookAhead();
    const before = this.#decisionIndex;
    while ((this.decisionCloses[this.#decisionIndex] ?? Number.POSITIVE_INFINITY) <= time) this.#decisionIndex++;
    return this.#decisionIndex > before;
  }

  hold(position: Position | undefined): void {
    if (position === this.exposure?.position) return;
    this.exposure = position
      ? {
          position,
          sign: signOf(position.side),
          quantity: Number(position.quantity),
          stop: Number(position.stop),
          target: position.trails ? null : position.target,
        }
      : null;
  }

  opensAt(time: number): boolean {
    return this.#candles[this.#index + 1]?.time === time;
  }

  /** The closed candles that opened at `time` or later. */
  since(time: number): Candle[] {
    let first = this.#index + 1;
    while (first > 0 && (this.#candles[first - 1] as Candle).time >= time) first--;
    return this.#candles.slice(first, this.#index + 1);
  }
}
