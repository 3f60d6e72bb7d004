import { isUnresolved } from '../orders/claim.js';
import { type Account, bookOf, type Lock } from './account.js';
import { isInForce } from './protections.js';

export interface Health {
  /** Symbols with an order whose fate is unknown. */
  unresolved: string[];
  /** Symbols with a position but no stop known to rest, and no worker in the middle of changing that. */
  unprotected: string[];
  locks: Lock[];
}

export function hasRestingStop(account: Account, symbol: string): boolean {
  return bookOf(account, symbol).claim?.state === 'resting';
}

export function healthOf(account: Account, now: number): Health {
  const unresolved = Object.values(account.books).flatMap(({ claim }) =>
    claim && isUnresolved(claim, now) ? [claim.symbol] : [],
  );
  const unprotected = Object.keys(account.positions).filter((symbol) => {
    const beingWorked = now < (bookOf(account, symbol).lease?.until ?? 0) && !unresolved.includes(symbol);
    return !hasRestingStop(account, symbol) && !beingWorked;
  });
  return { unresolved, unprotected, locks: account.locks.filter((lock) => isInForce(lock, now)) };
}

/** Symbols that need reconciling, whether or not they are still configured. */
export function activeSymbols(account: Account): string[] {
  const busy = Object.entries(account.books).filter(([, { claim, outbox }]) => claim || outbox.length > 0);
  return [...new Set([...Object.keys(account.positions), ...busy.map(([symbol]) => symbol)])];
}
