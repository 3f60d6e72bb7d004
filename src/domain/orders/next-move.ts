import { type Account, type Position, symbolState } from '../account/account.js';
import { sellable } from '../account/position.js';
import type { Settings } from '../settings/settings.js';
import { MINUTE_MS } from '../time.js';
import { isShared } from './hand-trades.js';
import type { StopMove } from './order.js';
import { pendingOrder } from './symbol-state.js';

export type Move = 'follow' | 'amend' | 'cancel' | 'finish' | 'audit' | 'exit' | 'protect' | 'rest';

/** How long a stop or an exit that keeps failing waits for its next tries. */
export const RETRY_MS = MINUTE_MS;

export interface VenueTerms {
  market: Settings['exchange']['market'];
  stopMove: StopMove;
}

/** A time further off than any wait means that the clock was set back. */
export function isDue(retryAt: number, now: number): boolean {
  return now >= retryAt || retryAt - now > 2 * RETRY_MS;
}

export function mustExit(position: Position | undefined, now: number): boolean {
  return Boolean(position?.exit && isDue(position.exit.retryAt, now));
}

/** Minimums do not bind a reduce-only order on a perpetual. */
function isSpent(position: Position, market: VenueTerms['market']): boolean {
  const quantity = sellable(position);
  if (quantity.eq(0)) return true;
  const { minQuantity, minNotional } = position.instrument;
  return market === 'spot' && (quantity.lt(minQuantity) || quantity.times(position.mark).lt(minNotional));
}

/** The order state machine. It reads only the stored account, so any worker can go on where another stopped. */
export function nextMove(account: Account, symbol: string, { market, stopMove }: VenueTerms, now: number): Move {
  const state = symbolState(account, symbol);
  const position = account.positions[symbol];
  if (pendingOrder(state)) return 'follow';
  if (!position) return 'rest';
  const { order: stop } = state;
  const exits = mustExit(position, now);
  const send = exits
    ? 'exit'
    : stop?.stopPrice !== position.stop && isDue(position.stopRetryAt, now)
      ? 'protect'
      : 'rest';
  if (!stop) {
    const audited = position.audit === 'none';
    // What an exit or a stop leaves over needs no second look before it is written down as dust.
    if (isSpent(position, market) && (audited || position.closed)) return 'finish';
    return audited ? send : 'audit';
  }

  if (stop.amendment && !exits) return 'follow';
  // The holding can be audited only while no order of Tribunal's might change it.
  if (position.audit !== 'none') return 'cancel';
  if (send === 'rest') return 'rest';
  if (isSpent(position, market)) return 'cancel';
  if (!exits && stopMove === 'amend' && stop.handSetId === null) return 'amend';
  // Two reduce-only orders cannot close more than the position, unless the user holds more beside it.
  const mayOverlap = market === 'perpetual' && !isShared(position, state.dust);
  return stopMove === 'replace' || mayOverlap ? send : 'cancel';
}
