import { type Account, symbolState, withSymbolState } from '../account/account.js';
import { ExchangeAccessError, ExchangeError, ThrottledError, UnlistedError, WrongAccountError } from '../errors.js';
import { isoDate } from '../time.js';
import { raise, raiseDaily } from './outbox.js';
import type { SymbolState } from './symbol-state.js';

/** Throttling that ends within this time is waited out without an alert. */
const BRIEF_MS = 3000;

function unreachable(account: Account, symbol: string, why: SymbolState['unreachable']): Account {
  return symbolState(account, symbol).unreachable === why
    ? account
    : withSymbolState(account, symbol, { unreachable: why });
}

export function delistedMessage(symbol: string): string {
  return `The exchange has halted or delisted ${symbol}, so Tribunal can neither protect nor close what it holds there. It keeps trying. If trading does not come back, see to it on the exchange and run \`tribunal forget ${symbol}\`.`;
}

/** Tells people what a failure means for their money, where it means anything. `since` is when the failures began. */
export function noteFailure(account: Account, symbol: string, error: unknown, since: number, now: number): Account {
  const { order } = symbolState(account, symbol);
  const position = account.positions[symbol];
  if (error instanceof WrongAccountError) {
    return raiseDaily(unreachable(account, symbol, 'wrong_account'), symbol, 'wrong_account', error.message, now);
  }
  if (error instanceof UnlistedError && (position || order)) {
    return raise(unreachable(account, symbol, 'delisted'), symbol, 'delisted', isoDate(now), delistedMessage(symbol));
  }
  if (error instanceof ExchangeAccessError) return raiseDaily(account, symbol, 'key_rejected', error.message, now);
  if (!(error instanceof ExchangeError) || order?.state === 'resting') return account;
  if (error instanceof ThrottledError && error.retryAt - since <= BRIEF_MS) return account;
  if (order && error instanceof ThrottledError) {
    const message = `${symbol} may have NO STOP, because the exchange will not say yet what became of the ${order.purpose} order: ${error.message}`;
    return raise(account, symbol, 'unresolved_order', order.clientId, message);
  }
  if (!position || order) return account;
  const message = `${symbol} has NO STOP, because the exchange does not answer: ${error.message}`;
  return raise(account, symbol, 'no_stop', `${position.id} unanswered`, message);
}
