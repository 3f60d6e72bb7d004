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

/** A position's amounts in floats. */
interface Rounded {
  quantity: number;
  cash: number;
  entryPrice: number;
  stop: number;
}

/** Reading long decimals is slow, and a write that changes one position adds up all the others again. */
const ROUNDED = new WeakMap<Position, Rounded>();

function roundedOf(position: Position): Rounded {
  let rounded = ROUNDED.get(position);
  if (!rounded) {
    const { quantity, cash, entryPrice, stop } = position;
    rounded = { quantity: Number(quantity), cash: Number(cash), entryPrice: Number(entryPrice), stop: Number(stop) };
    ROUNDED.set(position, rounded);
  }
  return rounded;
}

/** A write asks about one account several times, and so does each symbol of a window. Accounts never change in place. */
function rememberingLast<A, B, T>(compute: (a: A, b: B) => T): (a: A, b: B) => T {
  let last: { a: A; b: B; result: T } | undefined;
  return (a, b) => {
    if (!last || last.a !== a || last.b !== b) last = { a, b, result: compute(a, b) };
    return last.result;
  };
}

const floatsOf = rememberingLast((positions: Account['positions'], realised: string) => {
  let [profit, exposure] = [Number(realised), 0];
  for (const position of Object.values(positions)) {
    const { quantity, cash } = roundedOf(position);
    profit += cash + signOf(position.side) * quantity * position.mark;
    exposure += quantity * position.mark;
  }
  return { profit, exposure };
});

/** The same in floats, for limits and percentages, which are checked at every write. It is never booked. */
export function roundedProfitOf({ realised, positions }: Account): number {
  return floatsOf(positions, realised).profit;
}

/** Transfers and the user's own trades do not move it. */
export function equityOf(account: Account, settings: Settings): Big {
  return profitOf(account).plus(settings.capital);
}

const ordersFor = rememberingLast((symbols: Account['symbols'], purpose: TrackedOrder['purpose']) => {
  const orders: TrackedOrder[] = [];
  for (const { order } of Object.values(symbols)) if (order?.purpose === purpose) orders.push(order);
  return orders;
});

/** An entry's claim is its reservation, so the two cannot part. */
export function pendingEntries(account: Account): readonly TrackedOrder[] {
  return ordersFor(account.symbols, 'entry');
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
  const exposure =
    floatsOf(account.positions, account.realised).exposure + (reserved === ZERO ? 0 : reserved.toNumber());
  return exposure && (100 * exposure) / Math.max(1e-9, settings.capital + roundedProfitOf(account));
}

export function positionRiskOf(position: Position, { exchange }: Pick<Settings, 'exchange'>): number {
  const { quantity, entryPrice, stop } = roundedOf(position);
  return quantity * lossAtStop(position.side, entryPrice, stop, exchange);
}

const riskOfAll = rememberingLast((positions: Account['positions'], exchange: Settings['exchange']) =>
  Object.values(positions).reduce((sum, position) => sum + positionRiskOf(position, { exchange }), 0),
);

/** A stop keeps its distance in percent from the fill, so a fill above the quote risks more by the same factor. */
export function fillAllowance({ execution }: Settings): number {
  return 1 + execution.maxSlippageBps / 10_000;
}

/** What all positions and pending entries can lose from their entries to their stops, costs included. */
export function openRiskOf(account: Account, settings: Settings): number {
  let risk = riskOfAll(account.positions, settings.exchange);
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
