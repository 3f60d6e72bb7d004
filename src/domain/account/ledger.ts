import type Big from 'big.js';
import { dec } from '../decimal.js';
import type { Settings } from '../settings/settings.js';
import type { Account, Position } from './account.js';

const ZERO = dec(0);

/** What a position has made if the rest of it is worth `price`, after the fees and funding so far. */
export function openProfitOf({ side, quantity, cash, mark }: Position, price: Big.BigSource = mark): Big {
  const value = dec(quantity).times(price);
  return side === 'long' ? value.plus(cash) : dec(cash).minus(value);
}

interface Profit extends Pick<Account, 'realised' | 'positions'> {
  exact: Big;
  rounded: number;
}

/** One decision asks about the same immutable account a dozen times, and decimal arithmetic is slow. */
let lastProfit: Profit | undefined;

function sumProfit({ realised, positions }: Account): Profit {
  if (lastProfit?.realised !== realised || lastProfit.positions !== positions) {
    let exact = dec(realised);
    for (const position of Object.values(positions)) exact = exact.plus(openProfitOf(position));
    lastProfit = { realised, positions, exact, rounded: exact.toNumber() };
  }
  return lastProfit;
}

/** Tribunal's own profit, open positions included. */
export function profitOf(account: Account): Big {
  return sumProfit(account).exact;
}

/** The same as a float, for limits and percentages. */
export function roundedProfitOf(account: Account): number {
  return sumProfit(account).rounded;
}

/** Transfers and the user's own trades do not move it. */
export function equityOf(account: Account, settings: Settings): Big {
  return profitOf(account).plus(settings.capital);
}

/** An entry's claim is its reservation, so the two cannot part. */
export function reservedOf(account: Account): Big {
  let reserved = ZERO;
  for (const { claim } of Object.values(account.books)) {
    if (claim?.purpose === 'entry') reserved = reserved.plus(dec(claim.quantity).times(claim.arrivalPrice));
  }
  return reserved;
}

export function exposureOf(account: Account): Big {
  let exposure = reservedOf(account);
  for (const { quantity, mark } of Object.values(account.positions))
    exposure = exposure.plus(dec(quantity).times(mark));
  return exposure;
}

/** How far equity has fallen since profit stood at `from`, in percent. */
export function fallPct(from: number, profit: number, settings: Settings): number {
  if (profit >= from) return 0;
  const equity = settings.capital + from;
  return equity > 0 ? (100 * (from - profit)) / equity : 100;
}

export function drawdownPct(account: Account, settings: Settings): number {
  return fallPct(account.peakProfit, roundedProfitOf(account), settings);
}
