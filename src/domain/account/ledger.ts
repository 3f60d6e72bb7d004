import type Big from 'big.js';
import { dec } from '../decimal.js';
import type { TrackedOrder } from '../orders/tracked-order.js';
import { signOf } from '../risk/action.js';
import { lossAtStop } from '../risk/reward-risk.js';
import type { Settings } from '../settings/settings.js';
import type { Account, Position } from './account.js';

const ZERO = dec(0);

/** What a position has made if the rest of it is worth `price`, after the fees and funding so far. */
export function openProfitOf({ side, quantity, cash, mark }: Position, price: Big.BigSource = mark): Big {
  const value = dec(quantity).times(price);
  return side === 'long' ? value.plus(cash) : dec(cash).minus(value);
}

/** Tribunal's own profit, open positions included. */
export function profitOf({ realised, positions }: Account): Big {
  return Object.values(positions).reduce((profit, position) => profit.plus(openProfitOf(position)), dec(realised));
}

/** A reconciliation asks about the same holdings several times, and reading long decimals is slow. */
let last = { realised: '0', positions: {}, profit: 0 };

/** The same in floats, for limits and percentages, which are checked at every write. It is never booked. */
export function roundedProfitOf({ realised, positions }: Account): number {
  if (positions === last.positions && realised === last.realised) return last.profit;
  let profit = Number(realised);
  for (const symbol in positions) {
    const { side, quantity, cash, mark } = positions[symbol] as Position;
    profit += Number(cash) + signOf(side) * Number(quantity) * mark;
  }
  last = { realised, positions, profit };
  return profit;
}

/** Transfers and the user's own trades do not move it. */
export function equityOf(account: Account, settings: Settings): Big {
  return profitOf(account).plus(settings.capital);
}

/** An entry's claim is its reservation, so the two cannot part. */
export function pendingEntries(account: Account): TrackedOrder[] {
  const entries: TrackedOrder[] = [];
  for (const { order } of Object.values(account.symbols)) if (order?.purpose === 'entry') entries.push(order);
  return entries;
}

export function reservedOf(account: Account): Big {
  return pendingEntries(account).reduce((sum, order) => sum.plus(dec(order.quantity).times(order.arrivalPrice)), ZERO);
}

export function exposureOf(account: Account): Big {
  let exposure = reservedOf(account);
  for (const { quantity, mark } of Object.values(account.positions))
    exposure = exposure.plus(dec(quantity).times(mark));
  return exposure;
}

/** Exposure in floats, for the snapshot. */
export function exposurePct(account: Account, settings: Settings): number {
  const reserved = reservedOf(account);
  let exposure = reserved === ZERO ? 0 : reserved.toNumber();
  for (const { quantity, mark } of Object.values(account.positions)) exposure += Number(quantity) * mark;
  return exposure && (100 * exposure) / Math.max(1e-9, settings.capital + roundedProfitOf(account));
}

export function positionRiskOf({ side, quantity, entryPrice, stop }: Position, { exchange }: Settings): number {
  return Number(quantity) * lossAtStop(side, Number(entryPrice), Number(stop), exchange);
}

/** A stop keeps its distance in percent from the fill, so a fill above the quote risks more by the same factor. */
export function fillAllowance({ execution }: Settings): number {
  return 1 + execution.maxSlippageBps / 10_000;
}

/** What all positions and pending entries can lose from their entries to their stops, costs included. */
export function openRiskOf(account: Account, settings: Settings): number {
  let risk = 0;
  for (const position of Object.values(account.positions)) risk += positionRiskOf(position, settings);
  for (const { quantity, arrivalPrice, entry } of pendingEntries(account)) {
    const proposal = entry?.action.proposal;
    if (!proposal) continue;
    const loss = lossAtStop(proposal.side, Number(arrivalPrice), proposal.stop, settings.exchange);
    risk += Number(quantity) * loss * fillAllowance(settings);
  }
  return risk;
}

/** Open risk in percent of equity. */
export function openRiskPct(account: Account, settings: Settings): number {
  const risk = openRiskOf(account, settings);
  return risk && (100 * risk) / Math.max(1e-9, settings.capital + roundedProfitOf(account));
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
