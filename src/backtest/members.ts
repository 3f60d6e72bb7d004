import { countWhile } from '../domain/market/count-while.js';
import type { Settings } from '../domain/settings/settings.js';
import { withSymbols } from '../domain/settings/with-symbols.js';
import type { Period } from './period.js';

interface Leaver {
  symbol: string;
  time: number;
}

/**
 * Keeps a replay's `symbols` to those that have joined and not left, as its user would. Otherwise a coin that is listed
 * next year would take a share of the account today.
 */
export class Members {
  readonly #whole: Settings;
  /** Soonest first. */
  readonly #leavers: Leaver[];
  readonly #changes: number[];

  /** `settings` are the replay's own, which every step and role reads, and are changed in place. */
  constructor(
    private readonly settings: Settings,
    private readonly period: Period,
  ) {
    this.#whole = { ...settings };
    this.#leavers = [...period.stays].map(([symbol, { to }]) => ({ symbol, time: to })).sort((a, b) => a.time - b.time);
    this.#changes = [...period.stays.values()].flatMap(({ from, to }) => [from, to]).sort((a, b) => a - b);
  }

  /** Each symbol is returned once. */
  leavingBy(time: number): Leaver[] {
    return this.#leavers.splice(
      0,
      countWhile(this.#leavers, (leaver) => leaver.time <= time),
    );
  }

  moveTo(time: number): void {
    if (
      this.#changes.splice(
        0,
        countWhile(this.#changes, (change) => change <= time),
      ).length === 0
    )
      return;
    const present = [...this.period.stays].filter(([, { from, to }]) => from <= time && time < to);
    // With none, nothing is decided, and settings always have a symbol.
    if (present.length > 0)
      Object.assign(
        this.settings,
        withSymbols(
          this.#whole,
          present.map(([symbol]) => symbol),
        ),
      );
  }

  restore(): void {
    Object.assign(this.settings, this.#whole);
  }
}
