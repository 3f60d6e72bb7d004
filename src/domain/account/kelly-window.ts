import type { Account } from './account.js';

const WINDOW = 100;

/** Adds a real or shadow trade to those that Kelly learns from. Adding it again changes nothing. */
export function pushKelly(account: Account, trade: { id: string; r: number }): Account {
  if (account.kelly.some(({ id }) => id === trade.id)) return account;
  return { ...account, kelly: [...account.kelly.slice(1 - WINDOW), { id: trade.id, r: trade.r }] };
}
