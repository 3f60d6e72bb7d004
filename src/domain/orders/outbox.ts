import { type Account, symbolState, withSymbolState } from '../account/account.js';
import type { AlertCode } from '../records/notice.js';
import { isoDate } from '../time.js';
import type { OutboxEntry } from './symbol-state.js';

export function post(account: Account, symbol: string, entry: OutboxEntry): Account {
  return withSymbolState(account, symbol, { outbox: [...symbolState(account, symbol).outbox, entry] });
}

/** For a fault of the key, which every symbol meets: one alert a day for all of them. */
export function raiseDaily(account: Account, symbol: string, code: AlertCode, message: string, now: number): Account {
  const today = isoDate(now);
  const told = Object.values(account.symbols).some(({ alerted }) => alerted[code] === today);
  return told ? account : raise(account, symbol, code, today, message);
}

/** Posts an alert, unless this code was last raised for the same event. */
export function raise(account: Account, symbol: string, code: AlertCode, event: string, message: string): Account {
  const { alerted } = symbolState(account, symbol);
  if (alerted[code] === event) return account;
  const noted = withSymbolState(account, symbol, { alerted: { ...alerted, [code]: event } });
  return post(noted, symbol, { kind: 'alert', code, message });
}
