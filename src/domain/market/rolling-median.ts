import { countWhile } from './count-while.js';

/** The median of the last `size` values, kept sorted so that a candle costs no sort. */
export class RollingMedian {
  readonly #arrivals: Float64Array;
  readonly #sorted: Float64Array;
  #added = 0;

  constructor(private readonly size: number) {
    this.#arrivals = new Float64Array(size);
    this.#sorted = new Float64Array(size);
  }

  add(value: number): void {
    const sorted = this.#sorted;
    const slot = this.#added % this.size;
    const kept = Math.min(this.#added, this.size - 1);
    if (this.#added >= this.size) {
      const oldest = this.#arrivals[slot] as number;
      const at = countWhile(sorted, (other) => other < oldest);
      sorted.copyWithin(at, at + 1);
    }
    const at = countWhile(sorted, (other) => other < value, kept);
    sorted.copyWithin(at + 1, at, kept);
    sorted[at] = value;
    this.#arrivals[slot] = value;
    this.#added++;
  }

  /** Zero before any value. */
  median(): number {
    const length = Math.min(this.#added, this.size);
    return ((this.#sorted[(length - 1) >> 1] ?? 0) + (this.#sorted[length >> 1] ?? 0)) / 2;
  }
}
