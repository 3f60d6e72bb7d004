import { allocationOf } from '../risk/sizing-table.js';
import type { Settings } from '../settings/settings.js';
import { withSymbols } from '../settings/with-symbols.js';

interface Holding {
  units: number;
  price: number;
}

/**
 * What an account is measured against: its capital in its symbols, by their allocations. It trades only when the
 * symbols change. One that joins is paid for by all the others, and one that leaves is sold and shared among them, in
 * proportion to their value. Each trade pays the fee and slippage. It pays no funding: a holder would own the coin.
 */
export class BuyAndHold {
  readonly #holdings = new Map<string, Holding>();
  /** What is left of each unit of money that goes into a coin, and of each that comes out. */
  readonly #bought: number;
  readonly #sold: number;
  #cash: number;

  constructor(private readonly settings: Settings) {
    const fee = settings.exchange.feeBps / 10_000;
    const slippage = settings.exchange.slippageBps / 10_000;
    this.#bought = 1 / ((1 + slippage) * (1 + fee));
    this.#sold = (1 - slippage) * (1 - fee);
    this.#cash = settings.capital;
  }

  get value(): number {
    let value = this.#cash;
    for (const { units, price } of this.#holdings.values()) value += units * price;
    return value;
  }

  mark(symbol: string, price: number): void {
    const holding = this.#holdings.get(symbol);
    if (holding) holding.price = price;
  }

  #sell(holding: Holding, part: number): void {
    this.#cash += part * holding.units * holding.price * this.#sold;
    holding.units *= 1 - part;
  }

  /** Sells those that are `leaving` at their last mark, and buys those that are `joining` at the prices given. */
  change(joining: ReadonlyMap<string, number>, leaving: readonly string[]): void {
    if (joining.size === 0 && leaving.length === 0) return;
    for (const symbol of leaving) {
      const holding = this.#holdings.get(symbol);
      if (holding) this.#sell(holding, 1);
      this.#holdings.delete(symbol);
    }
    const staying = [...this.#holdings];
    const settings = withSymbols(this.settings, [...this.#holdings.keys(), ...joining.keys()]);
    const total = this.value;
    const dueTo = (symbols: string[]): number =>
      total * symbols.reduce((sum, symbol) => sum + allocationOf(symbol, settings), 0);
    const held = total - this.#cash;
    const growth = held > 0 ? dueTo([...this.#holdings.keys()]) / held : 1;

    const purchases: [Holding, number][] = [];
    for (const [, holding] of staying) {
      if (growth < 1) this.#sell(holding, 1 - growth);
      else purchases.push([holding, (growth - 1) * holding.units * holding.price]);
    }
    for (const [symbol, price] of joining) {
      const holding = { units: 0, price };
      this.#holdings.set(symbol, holding);
      purchases.push([holding, dueTo([symbol])]);
    }
    // The costs of the sales come off the purchases, so that nothing is borrowed.
    const wanted = purchases.reduce((sum, [, amount]) => sum + amount, 0);
    const afforded = wanted > this.#cash ? this.#cash / wanted : 1;
    for (const [holding, amount] of purchases) holding.units += (afforded * amount * this.#bought) / holding.price;
    this.#cash = Math.max(0, this.#cash - wanted);
  }
}
