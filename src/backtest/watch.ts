import type { Account } from '../domain/account/account.js';
import { roundedProfitOf } from '../domain/account/ledger.js';
import { TribunalError } from '../domain/errors.js';
import { candleEnd } from '../domain/market/candle.js';
import { stopFill, targetFill } from '../domain/market/candle-fills.js';
import { readAccount } from '../steps/trading/account-item.js';
import { closePositions } from '../steps/trading/close-positions.js';
import { reconcile } from '../steps/trading/reconcile.js';
import type { Replay } from '../wiring/replay.js';
import type { Lookout } from './lookout.js';
import { EquityCurve } from './performance.js';
import type { Histories, Period } from './period.js';
import { Track } from './track.js';

/** A position to reconcile, with the price to show it if its target was reached inside the candle. */
interface Look {
  symbol: string;
  fill: number | undefined;
}

/** How much of the account was in the market. */
export interface Exposed {
  /** Milliseconds with a position open. */
  ms: number;
  /** The positions' share of equity, times the milliseconds for which it held. */
  shareMs: number;
  mostShare: number;
}

/**
 * Plays the monitor between decisions. It walks the files' own candles, marks equity at each close, and has the
 * production `reconcile` look at a position whenever a stop or target is touched or a decision candle closes.
 */
export class Watch {
  readonly curve: EquityCurve;
  /** Spent on models so far. It comes off the curve, but not off the account, as in a live run. */
  modelCost = 0;
  readonly exposed: Exposed = { ms: 0, shareMs: 0, mostShare: 0 };
  /** When each drawdown lock was first seen, by its end. */
  readonly drawdownLocks = new Map<number | null, number>();
  readonly #tracks: Track[];
  /** Those whose candle closed last. */
  readonly #closed: Track[] = [];
  #account: Account | null = null;
  #equityAtMarks: number;
  #time: number;

  constructor(
    private readonly replay: Replay,
    histories: Histories,
    { start, timeframe }: Period,
    private readonly lookout: Lookout,
  ) {
    this.#tracks = [...histories].map(([symbol, history]) => {
      const closes = replay.market.allCandles(symbol).map(({ time }) => candleEnd(time, timeframe));
      return new Track(symbol, history, closes, start);
    });
    this.#time = start;
    this.#equityAtMarks = replay.settings.capital;
    this.curve = new EquityCurve(start, replay.settings.capital);
  }

  #follow(account: Account): void {
    const { settings, clock } = this.replay;
    if (account === this.#account) return;
    this.#account = account;
    this.#equityAtMarks = settings.capital + roundedProfitOf(account);
    for (const track of this.#tracks) track.hold(account.positions[track.symbol]);
    for (const { code, until } of account.locks) {
      if (code === 'drawdown' && !this.drawdownLocks.has(until)) this.drawdownLocks.set(until, clock.now());
    }
  }

  #equity(): number {
    let equity = this.#equityAtMarks - this.modelCost;
    for (const { exposure, candle } of this.#tracks) {
      if (exposure) equity += exposure.sign * exposure.quantity * (candle.close - exposure.position.mark);
    }
    return equity;
  }

  /** Counts the time since the last close, at the prices that it began with. */
  #countExposure(time: number): void {
    let value = 0;
    for (const { exposure, candle } of this.#tracks) if (exposure) value += exposure.quantity * candle.close;
    if (value === 0) return;
    const { exposed } = this;
    const equity = this.#equity() + this.modelCost;
    const share = equity > 0 ? value / equity : 0;
    exposed.ms += time - this.#time;
    exposed.shareMs += share * (time - this.#time);
    exposed.mostShare = Math.max(exposed.mostShare, share);
  }

  /** Closes the candles that end at `time`, and returns the positions that need a look. */
  #closeCandles(time: number): Look[] {
    this.#countExposure(time);
    this.#time = time;
    this.#closed.length = 0;
    const looks: Look[] = [];
    for (const track of this.#tracks) {
      if (track.nextClose !== time) continue;
      this.#closed.push(track);
      const decisionCandleClosed = track.advance();
      const { symbol, exposure } = track;
      if (!exposure) continue;
      // A candle does not say which of its extremes came first, so the stop wins.
      const stopped = stopFill(exposure.sign, exposure.stop, track.candle) !== undefined;
      const fill = stopped ? undefined : targetFill(exposure.sign, exposure.target, track.candle);
      if (stopped || fill !== undefined || decisionCandleClosed) looks.push({ symbol, fill });
    }
    return looks;
  }

  /** Marks equity once the positions are reconciled, and tells whether the lookout may start a run. */
  #settle(): boolean {
    this.curve.mark(this.#time, this.#equity());
    let due = false;
    for (const track of this.#closed) due = this.lookout.look(track, this.#time) || due;
    return due;
  }

  /** Goes from close to close until positions need a look, a run may be due, or the next close is past `until`. */
  #walk(until: number): Look[] | 'due' | 'arrived' {
    for (;;) {
      let time = Number.POSITIVE_INFINITY;
      for (const { nextClose } of this.#tracks) time = Math.min(time, nextClose);
      if (time > until) return 'arrived';
      const looks = this.#closeCandles(time);
      if (looks.length > 0) return looks;
      if (this.#settle()) return 'due';
    }
  }

  /**
   * Goes through the candles that close by `until`, or by the first close at which the lookout may start a run. Leaves
   * the clock there, and returns that time.
   */
  async advanceTo(until: number): Promise<number> {
    const { store, clock, market } = this.replay;
    this.#follow(await readAccount(store));
    for (;;) {
      const stop = this.#walk(until);
      clock.time = stop === 'arrived' ? until : this.#time;
      if (typeof stop === 'string') return clock.time;
      let account = this.#account as Account;
      for (const { symbol, fill } of stop) {
        market.showPrice(symbol, fill);
        account = await reconcile(this.replay, symbol);
        market.showPrice(symbol);
      }
      this.#follow(account);
      if (this.#settle()) return clock.time;
    }
  }

  /** Sells at the last close, paying the usual costs, so that the result holds no paper profit. Returns the trade's id. */
  async sellOut(symbol: string): Promise<string | undefined> {
    const { exposure, candle } = this.#tracks.find((track) => track.symbol === symbol) as Track;
    if (!exposure) return undefined;
    this.replay.market.showPrice(symbol, candle.close);
    const { results } = await closePositions(this.replay, { symbol });
    const error = results[0]?.error;
    if (error) throw new TribunalError(`The last position in ${symbol} could not be closed: ${error}`);
    this.#follow(await readAccount(this.replay.store));
    return exposure.position.id;
  }

  finish(end: number): void {
    this.curve.end(end, this.#equity());
  }
}
