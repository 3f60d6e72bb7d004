import type Big from 'big.js';
import { type Account, type Position, withPosition } from '../account/account.js';
import { reduced } from '../account/position.js';
import { type Decimal, dec } from '../decimal.js';
import { signOf } from '../risk/action.js';
import { MINUTE_MS } from '../time.js';
import { sellable } from './next-move.js';
import type { OutsideFill } from './order.js';
import { raise } from './outbox.js';

/** A balance can lag, so a shortfall that no fill explains is believed only after this long. */
const UNEXPLAINED_MS = MINUTE_MS;

function heldOf(position: Position, holding: Decimal): Big {
  return dec(holding).times(signOf(position.side));
}

function isOverdue({ shortSince }: Position, now: number): boolean {
  return shortSince !== null && now - shortSince >= UNEXPLAINED_MS;
}

function closingFills({ side, venueIds }: Position, fills: OutsideFill[]): OutsideFill[] {
  return fills.filter((fill) => (fill.side === 'sell') === (side === 'long') && !venueIds.includes(fill.venueId));
}

/** The usual case, which needs no arithmetic. */
export function isUntouched({ side, quantity, others, shortSince }: Position, holding: Decimal): boolean {
  return holding === (side === 'long' ? quantity : `-${quantity}`) && others === '0' && shortSince === null;
}

/**
 * How much of the position the venue no longer shows. While the stop rests it holds Tribunal's coins, so a sale was of
 * the user's own. Once somebody has removed the stop, a sale is taken to be of the position.
 */
export function shortfall(position: Position, holding: Decimal, stopRests: boolean): Big {
  const ours = heldOf(position, holding).minus(stopRests ? 0 : position.others);
  if (ours.gte(position.quantity) || ours.gte(sellable(position))) return dec(0);
  return ours.gt(0) ? dec(position.quantity).minus(ours) : dec(position.quantity);
}

/** Notes what the venue shows beside a resting stop. Nothing is booked here, since the stop itself may be filling. */
export function compareHolding(position: Position, holding: Decimal, fills: OutsideFill[], now: number): Position {
  if (shortfall(position, holding, true).eq(0)) {
    const extra = heldOf(position, holding).minus(position.quantity);
    const others = extra.gt(0) ? extra.toFixed() : '0';
    return others === position.others && position.shortSince === null
      ? position
      : { ...position, others, shortSince: null };
  }
  if (closingFills(position, fills).length > 0 || isOverdue(position, now)) {
    return { ...position, others: '0', disturbed: true };
  }
  return position.shortSince === null ? { ...position, shortSince: now } : position;
}

/** With no order of Tribunal's alive, books what is missing at the user's newest fills, or else at the mark. */
export function bookHandTrades(
  account: Account,
  before: Position,
  missing: Big,
  fills: OutsideFill[],
  now: number,
): Account {
  const newest = closingFills(before, fills).reverse();
  const sold = { filled: dec(0), cost: dec(0), fee: dec(0) };
  for (const { quantity, price, feeQuote } of newest) {
    const left = missing.minus(sold.filled);
    const part = left.lt(quantity) ? left : dec(quantity);
    sold.filled = sold.filled.plus(part);
    sold.cost = sold.cost.plus(part.times(price));
    sold.fee = sold.fee.plus(part.times(feeQuote).div(quantity));
  }
  if (isOverdue(before, now)) {
    sold.cost = sold.cost.plus(missing.minus(sold.filled).times(before.mark));
    sold.filled = missing;
  }
  const shortSince = sold.filled.eq(missing) ? null : (before.shortSince ?? now);
  const position = { ...before, disturbed: false, shortSince };
  if (sold.filled.eq(0)) return withPosition(account, position);

  const time = newest[0]?.time ?? now;
  const sale = { filled: sold.filled.toFixed(), cost: sold.cost.toFixed(), feeQuote: sold.fee.toFixed(), feeBase: '0' };
  const rest = { ...reduced(position, { ...sale, time }, 'by_hand'), handFillsTo: time };
  const priced = newest.length > 0 ? 'the real fills' : 'the last price, since no fill explains it';
  const message = `${sale.filled} of the ${rest.symbol} position left the account outside Tribunal. It is booked at ${priced}; ${rest.quantity} remains.`;
  return raise(withPosition(account, rest), rest.symbol, 'traded_by_hand', `${rest.id} ${rest.quantity}`, message);
}
