import { type Account, bookOf, withBook } from '../account/account.js';
import type { AlertCode } from '../records/notice.js';
import type { Letter } from './book.js';

export function post(account: Account, symbol: string, letter: Letter): Account {
  return withBook(account, symbol, { outbox: [...bookOf(account, symbol).outbox, letter] });
}

/** Posts an alert, unless this code was last raised for the same event. */
export function raise(account: Account, symbol: string, code: AlertCode, event: string, message: string): Account {
  const { alerted } = bookOf(account, symbol);
  if (alerted[code] === event) return account;
  const noted = withBook(account, symbol, { alerted: { ...alerted, [code]: event } });
  return post(noted, symbol, { kind: 'alert', code, message });
}
