import type { Account } from '../domain/account/account.js';
import { roundedProfitOf } from '../domain/account/ledger.js';
import { TribunalError } from '../domain/errors.js';
import { type Candle, candleEnd, type Timeframe } from '../domain/market/candle.js';
import { stopFill, targetFill } from '../domain/market/candle-fills.js';
import { countWhile } from '../domain/market/count-while.js';
import { signOf } from '../domain/risk/action.js';
import { readAccount } from '../steps/trading/account-item.js';
import { closePositions } from '../steps/trading/close-positions.js';
import { reconcile } from '../steps/trading/reconcile.js';
import type { Replay } from '../wiring/replay.js';
import { EquityCurve } from './performance.js';
import type { Histories, Period } from './period.js';

/** An open position in floats, which is exact enough to tell when the production steps must look at it. */
interface Exposure {
  sign: 1 | -1;
  quantity: number;
  mark: number;
  stop: number;
  target: number | null;
}

/** A position to reconcile, with the price to show it if its target was reached inside the candle. */
interface Look {
  symbol: string;
  fill: number | undefined;
}

/** One symbol's place in its own candles. */
class Track {
  candle: Candle;
  nextClose = 0;
  exposure: Exposure | null = null;
  #index: number;
  #decisionIndex: number;

  constructor(
    readonly symbol: string,
    private readonly candles: readonly Candle[],
    private readonly timeframe: Timeframe,
    private readonly decisionCloses: readonly number[],
    start: number,
  ) {
    this.#index = countWhile(candles, ({ time }) => candleEnd(time, timeframe) <= start) - 1;
    this.#decisionIndex = countWhile(decisionCloses, (close) => close <= start);
    this.candle = candles[this.#index] as Candle;
    this.#lookAhead();
  }

  #lookAhead(): void {
    const next = this.candles[this.#index + 1];
    this.nextClose = next ? candleEnd(next.time, this.timeframe) : Number.POSITIVE_INFINITY;
  }

  /** Closes the next candle, and tells whether a decision candle has closed since the one before. */
  advance(): boolean {
    const time = this.nextClose;
    this.candle = this.candles[++this.#index] as Candle;
    this.#lookAhead();
    const before = this.#decisionIndex;
    while ((this.decisionCloses[this.#decisionIndex] ?? Number.POSITIVE_INFINITY) <= time) this.#decisionIndex++;
    return this.#decisionIndex > before;
  }
}

/**
 * Plays the monitor between decisions. It walks the files' own candles, marks equity at each close, and has the
 * production `reconcile` look at a position whenever a stop or target is touched or a decision candle closes.
 */
export class Watch {
  readonly curve: EquityCurve;
  /** Spent on models so far. It comes off the curve, but not off the account, as in a live run. */
  modelCost = 0;
  /** Milliseconds with a position open. */
  exposedMs = 0;
  readonly #tracks: Track[];
  #account: Account | null = null;
  #equityAtMarks: number;
  #time: number;

  constructor(
    private readonly replay: Replay,
    histories: Histories,
    { start, timeframe }: Period,
  ) {
    this.#tracks = [...histories].map(([symbol, history]) => {
      const closes = replay.market.allCandles(symbol).map(({ time }) => candleEnd(time, timeframe));
      return new Track(symbol, history.candles, history.timeframe, closes, start);
    });
    this.#time = start;
    this.#equityAtMarks = replay.settings.capital;
    this.curve = new EquityCurve(start, replay.settings.capital);
  }

  #follow(account: Account): void {
    if (account === this.#account) return;
    this.#account = account;
    this.#equityAtMarks = this.replay.settings.capital + roundedProfitOf(account);
    for (const track of this.#tracks) {
      const position = account.positions[track.symbol];
      track.exposure = position
        ? {
            sign: signOf(position.side),
            quantity: Number(position.quantity),
            mark: position.mark,
            stop: Number(position.stop),
            target: position.trails ? null : position.target,
          }
        : null;
    }
  }

  #equity(): number {
    let equity = this.#equityAtMarks - this.modelCost;
    for (const { exposure, candle } of this.#tracks) {
      if (exposure) equity += exposure.sign * exposure.quantity * (candle.close - exposure.mark);
    }
    return equity;
  }

  /** Closes the candles that end at `time`, and returns the positions that need a look. */
  #closeCandles(time: number, spared: string | undefined): Look[] {
    const looks: Look[] = [];
    let exposed = false;
    for (const track of this.#tracks) {
      const { symbol, exposure } = track;
      exposed ||= exposure !== null;
      if (track.nextClose !== time) continue;
      const decisionCandleClosed = track.advance();
      if (!exposure) continue;
      // A candle does not say which of its extremes came first, so the stop wins.
      const stopped = stopFill(exposure.sign, exposure.stop, track.candle) !== undefined;
      const fill = stopped ? undefined : targetFill(exposure.sign, exposure.target, track.candle);
      const due = decisionCandleClosed && symbol !== spared;
      if (stopped || fill !== undefined || due) looks.push({ symbol, fill });
    }
    if (exposed) this.exposedMs += time - this.#time;
    this.#time = time;
    return looks;
  }

  /** Marks equity at each close, up to `until` or to the first close at which a position needs a look. */
  #walk(until: number, next: string | undefined): Look[] {
    for (;;) {
      let time = Number.POSITIVE_INFINITY;
      for (const { nextClose } of this.#tracks) time = Math.min(time, nextClose);
      if (time > until) return [];
      const looks = this.#closeCandles(time, time === until ? next : undefined);
      if (looks.length > 0) return looks;
      this.curve.mark(time, this.#equity());
    }
  }

  /**
   * Goes through every candle that closes by `until`, and leaves the clock there. `next` is the symbol that is acted
   * on first at that time, which begins by reconciling it.
   */
  async advanceTo(until: number, next: string | undefined): Promise<void> {
    const { store, clock, market } = this.replay;
    this.#follow(await readAccount(store));
    for (let looks = this.#walk(until, next); looks.length > 0; looks = this.#walk(until, next)) {
      clock.time = this.#time;
      for (const { symbol, fill } of looks) {
        market.showPrice(symbol, fill);
        this.#follow(await reconcile(this.replay, symbol));
        market.showPrice(symbol);
      }
      this.curve.mark(this.#time, this.#equity());
    }
    clock.time = until;
  }

  /** Sells at the last close, paying the usual costs, so that the result holds no paper profit. Returns the trade's id. */
  async sellOut(symbol: string): Promise<string | undefined> {
    const { store, market } = this.replay;
    const id = (await readAccount(store)).positions[symbol]?.id;
    if (id === undefined) return undefined;
    market.showPrice(symbol, this.#tracks.find((track) => track.symbol === symbol)?.candle.close);
    const { results } = await closePositions(this.replay, { symbol });
    const error = results[0]?.error;
    if (error) throw new TribunalError(`The last position in ${symbol} could not be closed: ${error}`);
    this.#follow(await readAccount(store));
    return id;
  }

  finish(end: number): void {
    this.curve.end(end, this.#equity());
  }
}
