import type Big from 'big.js';
import { type Account, type Position, symbolState } from '../account/account.js';
import { dec, roundToStep } from '../decimal.js';
import type { Settings } from '../settings/settings.js';

export type Move = 'follow' | 'cancel' | 'finish' | 'audit' | 'exit' | 'protect' | 'rest';

export function sellable({ quantity, instrument }: Position): Big {
  return roundToStep(dec(quantity), instrument.quantityStep, 'down');
}

/** Minimums do not bind a reduce-only order on a perpetual. */
function isSpent(position: Position, market: Settings['exchange']['market']): boolean {
  const quantity = sellable(position);
  if (quantity.eq(0)) return true;
  const { minQuantity, minNotional } = position.instrument;
  return market === 'spot' && (quantity.lt(minQuantity) || quantity.times(position.mark).lt(minNotional));
}

/** The order state machine. It reads only the stored account, so any worker can go on where another stopped. */
export function nextMove(account: Account, symbol: string, settings: Settings, now: number): Move {
  const { order } = symbolState(account, symbol);
  const position = account.positions[symbol];
  if (order && order.state !== 'resting') return 'follow';
  if (!position) return 'rest';
  const mustExit = position.exit !== null && now >= position.exit.retryAt;
  if (order) return mustExit || position.audit !== 'none' || order.stopPrice !== position.stop ? 'cancel' : 'rest';
  if (isSpent(position, settings.exchange.market)) return 'finish';
  if (position.audit !== 'none') return 'audit';
  if (mustExit) return 'exit';
  return now >= position.stopRetryAt ? 'protect' : 'rest';
}
