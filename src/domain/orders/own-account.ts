import { type Account, type Position, symbolState } from '../account/account.js';
import { DAY_MS, MINUTE_MS } from '../time.js';
import { closingSide } from './claim-order.js';
import type { OutsideFill } from './order.js';

/** For a clock that differs from the venue's. */
const SKEW_MS = MINUTE_MS;
/** The venues list fills for at least three months. */
const FILLS_LISTED_MS = 85 * DAY_MS;

/** The exchange account that a symbol's position or entry is on, if the venue said. */
export function accountIdOf(account: Account, symbol: string): string | null {
  return account.positions[symbol]?.accountId ?? symbolState(account, symbol).order?.entry?.accountId ?? null;
}

export function isHeldElsewhere(account: Account, symbol: string, accountId: string | null): boolean {
  const own = accountIdOf(account, symbol);
  return own !== null && accountId !== null && own !== accountId;
}

export function mayHaveForgottenEntry({ openedAt }: Position, now: number): boolean {
  return now - openedAt > FILLS_LISTED_MS;
}

export function beforeEntry({ claimedAt, openedAt }: Position): number {
  return Math.min(claimedAt, openedAt) - SKEW_MS;
}

/** `fills` are those since `beforeEntry`. */
export function showsEntry(position: Position, fills: OutsideFill[]): boolean {
  return fills.some(({ side, time }) => side !== closingSide(position) && time <= position.openedAt + SKEW_MS);
}
