import { timeframeMs } from '../../../src/domain/market/candle.js';

const HOUR = 3_600_000;
export const FUNDING_RATE = 0.0001;
export const OPEN_INTEREST_COINS = 80_000;
/** The value up to which each maintenance margin applies, and the deduction that makes it continuous. */
export const MARGIN_TIERS = [
  { cap: 300_000, rate: 0.004, deduction: 0, leverage: 100 },
  { cap: 3_000_000, rate: 0.01, deduction: 1800, leverage: 50 },
];
export const TAKER_BUY_SHARE = 0.55;

/** The public side of a venue: rules, prices, candles and funding for BTC, ETH, BNB and any further `coins` against USDT. */
export class Tape {
  /** By coin, the rules that differ from the usual ones. */
  changedRules = {};
  fundingHours = 8;
  #marks = [];

  constructor({ clock, steps, coins = {}, candles, timeframe = '4h', price, spread = 0, listedAt = 0 }) {
    Object.assign(this, { clock, steps, given: candles, givenMs: timeframeMs(timeframe), spread, listedAt });
    this.startedAt = clock.now();
    const lastClose = candles?.findLast((candle) => candle.time + this.givenMs <= this.startedAt)?.close;
    this.opening = { BTC: price ?? lastClose ?? 60_000, ETH: 3000, BNB: 600, ...coins };
    this.bases = Object.keys(this.opening);
  }

  /** In coins, whatever unit the venue counts in. */
  rules(base, market) {
    return { tick: '0.1', step: this.steps[market], maxQuantity: '120', halted: false, ...this.changedRules[base] };
  }

  setPrice(base, price) {
    this.#marks.push({ base, price, time: this.clock.now() });
  }

  price(base, time = this.clock.now()) {
    const mark = this.#marks.findLast((mark) => mark.base === base && mark.time <= time);
    if (mark) return mark.price;
    const daysBefore = Math.max(0, this.startedAt - time) / (24 * HOUR);
    const wave = base === 'BNB' || (base === 'BTC' && this.given) ? 0 : 0.02 * Math.sin(daysBefore);
    return Math.round(this.opening[base] * (1 + wave) * 10) / 10;
  }

  ask(base) {
    return this.price(base) + this.spread;
  }

  /** Up to `limit` candles that open within the span, the unfinished one included, from its start or else its end. */
  candles(base, stepMs, { from, to, limit, newest = from === undefined }) {
    const last = Math.min(to ?? Number.POSITIVE_INFINITY, this.clock.now());
    const first = Math.max(from ?? 0, this.listedAt);
    if (base === 'BTC' && this.given && stepMs >= this.givenMs) {
      const within = this.#joined(stepMs).filter(({ time }) => time >= first && time <= last);
      return newest ? within.slice(-limit) : within.slice(0, limit);
    }
    return grid(stepMs, first, last, limit, newest).map((time) => {
      const marks = this.#marks.filter((mark) => mark.base === base && mark.time >= time && mark.time < time + stepMs);
      const prices = [
        this.price(base, time - 1),
        ...marks.map((mark) => mark.price),
        this.price(base, time + stepMs - 1),
      ];
      return {
        time,
        open: prices[0],
        high: Math.max(...prices),
        low: Math.min(...prices),
        close: prices.at(-1),
        volume: 100,
      };
    });
  }

  #joined(stepMs) {
    const joined = new Map();
    for (const candle of this.given) {
      const time = Math.floor(candle.time / stepMs) * stepMs;
      const { open, high, low, volume } = joined.get(time) ?? { ...candle, volume: 0 };
      const range = { high: Math.max(high, candle.high), low: Math.min(low, candle.low) };
      joined.set(time, { time, open, ...range, close: candle.close, volume: volume + candle.volume });
    }
    return [...joined.values()];
  }

  /** Stamps on a grid of so many hours: funding settlements, or snapshots of open interest. */
  stamps(hours, { from, to, limit, newest = true }) {
    const last = Math.min(to ?? Number.POSITIVE_INFINITY, this.clock.now());
    return grid(hours * HOUR, Math.max(from ?? 0, this.listedAt), last, limit, newest);
  }
}

function grid(stepMs, from, to, limit, newest) {
  const [first, last] = [Math.ceil(from / stepMs), Math.floor(to / stepMs)];
  const length = Math.max(0, Math.min(limit, last - first + 1));
  return Array.from({ length }, (_, index) => ((newest ? last - length + 1 : first) + index) * stepMs);
}

export const optionalNumber = (text) => (text === undefined ? undefined : Number(text));
