import { dec } from '../decimal.js';
import { post } from '../orders/outbox.js';
import { hold } from '../risk/action.js';
import type { Settings } from '../settings/settings.js';
import { type Account, symbolState, withSymbolState } from './account.js';
import { finishTrade } from './finish-trade.js';
import { reduced } from './position.js';

/** Drops a symbol's orders, and ends its position at the last price seen. */
export function writeOff(before: Account, symbol: string, { exchange }: Settings, now: number): Account {
  const { order } = symbolState(before, symbol);
  const account = withSymbolState(before, symbol, { order: null, replaced: null, unreachable: null });
  const position = account.positions[symbol];
  if (position) {
    const { quantity, mark } = position;
    const rest = {
      filled: quantity,
      cost: dec(quantity).times(mark).toFixed(),
      feeQuote: '0',
      feeBase: '0',
      time: now,
    };
    const ended = Number(quantity) > 0 ? reduced(position, rest, 'written_off') : position;
    return finishTrade(account, ended, { cooldownMs: 0, spot: exchange.market === 'spot' }, now);
  }
  if (!order) return account;
  const message = `The entry order ${order.clientId} was written off before the exchange said whether it filled.`;
  const action = hold({ code: 'written_off', message, numbers: {} }, order.entry?.action.proposal);
  return post(account, symbol, { kind: 'outcome', planId: order.origin.decisionId, action });
}
