import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';

/** The chance of each fault at each opportunity, in a run that has it switched on. */
export const CHANCES = {
  crash: 0.015,
  power_cut: 0.01,
  stall: 0.01,
  store_error: 0.01,
  store_reply_lost: 0.02,
  write_repeated: 0.03,
  concurrent_delivery: 0.4,
  redrive: 0.4,
  request_lost: 0.15,
  request_late: 0.15,
  reply_lost: 0.2,
  lookup_lag: 0.25,
  stale_lookup: 0.25,
  stale_balance: 0.3,
  query_failed: 0.08,
  outage: 0.004,
  throttled: 0.015,
  wrong_key: 0.05,
  rules_changed: 0.25,
  cancel_lost: 0.25,
  partial_fill: 0.3,
  slow_fill: 0.2,
  rejection: 0.12,
  stops_refused: 0.06,
  price_gap: 0.1,
  stop_removed: 0.15,
  stop_edited: 0.2,
  hand_set_stop: 0.3,
  hand_trade: 0.15,
  own_coins_sold: 0.3,
};

/** A seed's dice. Each run gets its own subset of the faults, so that rare pairs meet often enough. */
export class Chaos {
  counts = {};
  active = true;
  #generator;
  #enabled;
  #untilForced;

  constructor(seed) {
    this.#generator = xoroshiro128plus(seed);
    // Close seeds give close first values.
    for (let draw = 0; draw < 8; draw++) this.random();
    const share = this.between(0.15, 0.8);
    this.#enabled = new Set(Object.keys(CHANCES).filter(() => this.chance(share)));
    this.#untilForced = this.integer(20, 200);
  }

  random() {
    return uniformFloat64(this.#generator);
  }

  chance(probability) {
    return this.random() < probability;
  }

  between(low, high) {
    return low + this.random() * (high - low);
  }

  integer(low, high) {
    return Math.floor(this.between(low, high + 1));
  }

  pick(options) {
    return options[this.integer(0, options.length - 1)];
  }

  /** Whether the fault strikes now. A run that has had none for a while is given one. */
  fault(kind) {
    if (!this.active) return false;
    if (--this.#untilForced !== 0 && !(this.#enabled.has(kind) && this.chance(CHANCES[kind]))) return false;
    this.#untilForced = -1;
    this.counts[kind] = (this.counts[kind] ?? 0) + 1;
    return true;
  }
}
