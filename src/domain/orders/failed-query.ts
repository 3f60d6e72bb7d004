import { type Account, symbolState, withSymbolState } from '../account/account.js';
import { ExchangeAccessError, ExchangeError, ThrottledError, UnlistedError, WrongAccountError } from '../errors.js';
import { isoDate } from '../time.js';
import { raise } from './outbox.js';
import type { SymbolState } from './symbol-state.js';

/** Throttling that ends within this time is waited out without an alert. */
const BRIEF_MS = 3000;

function unreachable(
  account: Account,
  symbol: string,
  why: NonNullable<SymbolState['unreachable']>,
  message: string,
  now: number,
): Account {
  const marked =
    symbolState(account, symbol).unreachable === why ? account : withSymbolState(account, symbol, { unreachable: why });
  return raise(marked, symbol, why, isoDate(now), message);
}

export function delistedMessage(symbol: string): string {
  return `The exchange no longer lists ${symbol}, so Tribunal can neither watch nor close what it holds there. See to it on the exchange, then run \`tribunal forget ${symbol}\`.`;
}

/** Tells people what a failure means for their money, where it means anything. */
export function noteFailure(account: Account, symbol: string, error: unknown, now: number): Account {
  const { order } = symbolState(account, symbol);
  const position = account.positions[symbol];
  if (error instanceof WrongAccountError) return unreachable(account, symbol, 'wrong_account', error.message, now);
  if (error instanceof UnlistedError && (position || order)) {
    return unreachable(account, symbol, 'delisted', delistedMessage(symbol), now);
  }
  if (error instanceof ExchangeAccessError) return raise(account, symbol, 'key_rejected', isoDate(now), error.message);
  if (!(error instanceof ExchangeError) || order?.state === 'resting') return account;
  if (error instanceof ThrottledError && error.retryAt - now <= BRIEF_MS) return account;
  if (order && error instanceof ThrottledError) {
    const message = `${symbol} may have NO STOP, because the exchange will not say yet what became of the ${order.purpose} order: ${error.message}`;
    return raise(account, symbol, 'unresolved_order', order.clientId, message);
  }
  if (!position || order) return account;
  const message = `${symbol} has NO STOP, because the exchange does not answer: ${error.message}`;
  return raise(account, symbol, 'no_stop', `${position.id} unanswered`, message);
}
