import { pendingOrder } from '../orders/symbol-state.js';
import { isUnresolved } from '../orders/tracked-order.js';
import { type Account, type Lock, symbolState } from './account.js';
import { isInForce } from './protections.js';

export interface Health {
  /** Symbols with an order whose fate is unknown. */
  unresolved: string[];
  /** Symbols with a position but no stop known to rest, and no worker in the middle of changing that. */
  unprotected: string[];
  locks: Lock[];
}

export function hasRestingStop(account: Account, symbol: string): boolean {
  const { order, unreachable } = symbolState(account, symbol);
  return order?.state === 'resting' && unreachable === null;
}

export function healthOf(account: Account, now: number): Health {
  const unresolved = Object.values(account.symbols).flatMap((state) => {
    const order = pendingOrder(state);
    return order && isUnresolved(order, now) ? [order.symbol] : [];
  });
  const unprotected = Object.keys(account.positions).filter((symbol) => {
    const beingWorked = now < (symbolState(account, symbol).lease?.until ?? 0) && !unresolved.includes(symbol);
    return !hasRestingStop(account, symbol) && !beingWorked;
  });
  return { unresolved, unprotected, locks: account.locks.filter((lock) => isInForce(lock, now)) };
}

/** Symbols that need reconciling, whether or not they are still configured. */
export function activeSymbols(account: Account): string[] {
  const busy = Object.entries(account.symbols).filter(([, { order, outbox }]) => order || outbox.length > 0);
  return [...new Set([...Object.keys(account.positions), ...busy.map(([symbol]) => symbol)])];
}
