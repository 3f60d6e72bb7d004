import { type Account, type Position, symbolState } from '../account/account.js';
import { DAY_MS, MINUTE_MS } from '../time.js';
import { closingSide } from './claim-order.js';
import type { OutsideFill } from './order.js';

/** An order's last change, which is when its position opened, can come this long after its fills. */
export const ENTRY_SPAN_MS = MINUTE_MS;
/** The venues list fills for at least three months. */
const FILLS_LISTED_MS = 85 * DAY_MS;

/** The exchange account that a symbol's position or entry is on, if the venue said. */
export function accountIdOf(account: Account, symbol: string): string | null {
  return account.positions[symbol]?.accountId ?? symbolState(account, symbol).order?.entry?.accountId ?? null;
}

export function isOtherAccount(account: Account, symbol: string, accountId: string | null): boolean {
  const own = accountIdOf(account, symbol);
  return own !== null && accountId !== null && own !== accountId;
}

export function mayHaveForgottenEntry({ openedAt }: Position, now: number): boolean {
  return now - openedAt > FILLS_LISTED_MS;
}

export function showsEntry(position: Position, fills: OutsideFill[]): boolean {
  return fills.some(
    ({ side, time }) => side !== closingSide(position) && Math.abs(time - position.openedAt) <= ENTRY_SPAN_MS,
  );
}
