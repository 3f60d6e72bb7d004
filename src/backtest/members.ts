import type { Settings } from '../domain/settings/settings.js';
import { withSymbols } from '../domain/settings/with-symbols.js';
import type { Period } from './period.js';

/**
 * Keeps a replay's `symbols` to those that have joined and not left, as its user would. Otherwise a coin that is listed
 * next year would take a share of the account today.
 */
export class Members {
  readonly #whole: Settings;
  /** When symbols join or leave, soonest first. */
  readonly #changes: number[];

  /** `settings` are the replay's own, which every step and role reads, and are changed in place. */
  constructor(
    private readonly settings: Settings,
    private readonly period: Period,
  ) {
    this.#whole = { ...settings };
    this.#changes = [...new Set([...period.stays.values()].flatMap(({ from, to }) => [from, to]))].sort(
      (a, b) => a - b,
    );
  }

  get nextChange(): number {
    return this.#changes[0] ?? Number.POSITIVE_INFINITY;
  }

  /** Returns those that leave at `time`, which must not be past the next change. */
  moveTo(time: number): string[] {
    if (time < this.nextChange) return [];
    this.#changes.shift();
    const { stays } = this.period;
    const present = [...stays].filter(([, { from, to }]) => from <= time && time < to).map(([symbol]) => symbol);
    // With none, nothing is decided, and settings always have a symbol.
    if (present.length > 0) Object.assign(this.settings, withSymbols(this.#whole, present));
    return [...stays].filter(([, { to }]) => to === time).map(([symbol]) => symbol);
  }

  restore(): void {
    Object.assign(this.settings, this.#whole);
  }
}
