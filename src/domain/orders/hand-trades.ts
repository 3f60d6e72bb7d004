import type Big from 'big.js';
import { type Account, type Position, symbolState, withPosition } from '../account/account.js';
import { reduced, sellable } from '../account/position.js';
import { type Decimal, dec } from '../decimal.js';
import { signOf } from '../risk/action.js';
import { MINUTE_MS } from '../time.js';
import type { OutsideFill } from './order.js';
import { raise } from './outbox.js';

/** A balance can lag, so a shortfall that no fill explains is believed only after this long. */
const UNEXPLAINED_MS = MINUTE_MS;
/** People round the size that they type. */
const SIZE_TOLERANCE = 0.02;
const ZERO = dec(0);

function least(a: Big, b: Big.BigSource): Big {
  return a.lt(b) ? a : dec(b);
}

function heldOf(position: Position, holding: Decimal): Big {
  return dec(holding).times(signOf(position.side));
}

function surplus(position: Position, holding: Decimal): Big {
  const extra = heldOf(position, holding).minus(position.quantity);
  return extra.gt(0) ? extra : ZERO;
}

function isOverdue({ missingSince }: Position, now: number): boolean {
  return missingSince !== null && now - missingSince >= UNEXPLAINED_MS;
}

function closingFills({ side, venueIds }: Position, fills: OutsideFill[]): OutsideFill[] {
  return fills.filter((fill) => (fill.side === 'sell') === (side === 'long') && !venueIds.includes(fill.venueId));
}

/** Whether an order of this size by the user is meant for the position as a whole. */
export function isAboutAll(position: Position, quantity: number): boolean {
  const [smallest, most] = [sellable(position).toNumber(), Number(position.quantity)];
  return quantity >= smallest * (1 - SIZE_TOLERANCE) && quantity <= most * (1 + SIZE_TOLERANCE);
}

/** Whether the user holds enough beside the position for an order of Tribunal's to sell it by mistake. */
export function isShared({ others, instrument }: Position, dust: Decimal): boolean {
  return others !== '0' && dec(others).minus(dust).gte(instrument.quantityStep);
}

/** The usual case, which needs no arithmetic. */
export function isUntouched({ side, quantity, others, missingSince }: Position, holding: Decimal): boolean {
  return holding === (side === 'long' ? quantity : `-${quantity}`) && others === '0' && missingSince === null;
}

/** How much of the position the venue no longer shows, if `others` of the holding is the user's. */
function gone(position: Position, holding: Decimal, others: Decimal): Big {
  const ours = heldOf(position, holding).minus(others);
  return ours.gte(position.quantity) ? ZERO : least(dec(position.quantity).minus(ours), position.quantity);
}

/** The same, leaving out what could not be sold anyway, which a venue may round away. */
function shortfall(position: Position, holding: Decimal): Big {
  return heldOf(position, holding).gte(sellable(position)) ? ZERO : gone(position, holding, '0');
}

/** The holding, and the user's fills that led to it. */
export interface Holding {
  amount: Decimal;
  fills: OutsideFill[];
}

/** Whether the holding is other than the position and what the user was last seen to hold beside it. */
export function hasChanged(position: Position, holding: Decimal): boolean {
  if (isUntouched(position, holding)) return false;
  if (position.audit !== 'none' && gone(position, holding, position.others).gt(0)) return true;
  return shortfall(position, holding).gt(0) || !surplus(position, holding).eq(position.others);
}

/** The user may have sold the position and bought again since. What counts then is how low the holding went. */
function atLowest(position: Position, { amount, fills }: Holding): Holding {
  const theirs = fills.filter(({ venueId }) => !position.venueIds.includes(venueId));
  let [lowest, before] = [{ amount, fills: theirs }, dec(amount)];
  for (let count = theirs.length - 1; count > 0; count--) {
    const { side, quantity } = theirs[count] as OutsideFill;
    before = side === 'buy' ? before.minus(quantity) : before.plus(quantity);
    const earlier = { amount: before.toFixed(), fills: theirs.slice(0, count) };
    const isLower = shortfall(position, earlier.amount).gt(shortfall(position, lowest.amount));
    if (isLower && closingFills(position, earlier.fills).length > 0) lowest = earlier;
  }
  return lowest;
}

/**
 * Notes what the venue shows beside a resting stop. The stop holds Tribunal's coins, so a sale is first of the user's
 * own. Nothing is booked here, since the stop itself may be filling.
 */
export function compareHolding(position: Position, seen: Holding, dust: Decimal, now: number): Position {
  const { amount: holding, fills } = atLowest(position, seen);
  if (shortfall(position, holding).eq(0)) {
    const others = surplus(position, holding).toFixed();
    const same = others === position.others && position.missingSince === null;
    return same ? position : { ...position, others, missingSince: null };
  }
  if (closingFills(position, fills).length > 0 || isOverdue(position, now)) {
    return { ...position, others: least(dec(position.others), dust).toFixed(), audit: 'full' };
  }
  return position.missingSince === null ? { ...position, missingSince: now } : position;
}

/** Whatever the user sold before the stop ended was their own, even if nobody was looking. What follows is checked. */
export function afterStopEnded(position: Position, time: number, dust: Decimal): Position {
  if (position.audit !== 'none' || !isShared(position, dust)) return position;
  return { ...position, handFillsTo: Math.max(position.handFillsTo, time - 1), audit: 'holding' };
}

/** A sale is of the user's own coins first, unless their last order was for just the position's size. */
function soldOfPosition(position: Position, holding: Decimal, newest: OutsideFill[], dust: Decimal): Big {
  const lastOrder = newest.filter(({ venueId }) => venueId === newest[0]?.venueId);
  const size = lastOrder.reduce((sum, { quantity }) => sum.plus(quantity), ZERO);
  if (!isAboutAll(position, size.toNumber()))
    return gone(position, holding, least(dec(position.others), dust).toFixed());
  const sold = gone(position, holding, position.others);
  // Dust gets no second look, so a balance that lags must not leave any behind an order for all of the position.
  const leavesDust = dec(position.quantity).minus(sold).lt(position.instrument.quantityStep);
  return leavesDust && size.gte(position.quantity) ? dec(position.quantity) : sold;
}

function soldByHand(
  position: Position,
  holding: Decimal,
  newest: OutsideFill[],
  dust: Decimal,
  now: number,
): Record<'filled' | 'cost' | 'fee', Big> {
  const missing = soldOfPosition(position, holding, newest, dust);
  let [filled, cost, fee] = [ZERO, ZERO, ZERO];
  for (const { quantity, price, feeQuote } of newest) {
    const part = least(missing.minus(filled), quantity);
    filled = filled.plus(part);
    cost = cost.plus(part.times(price));
    fee = fee.plus(part.times(feeQuote).div(quantity));
  }
  // Coins that left with no fill, as by a withdrawal, were the user's own as far as those go.
  const unexplained = shortfall(position, holding).minus(filled);
  if (unexplained.lte(0) || !isOverdue(position, now)) return { filled, cost, fee };
  return { filled: filled.plus(unexplained), cost: cost.plus(unexplained.times(position.mark)), fee };
}

/** With no order of Tribunal's alive, books what is missing at the user's newest fills, or else at the mark. */
export function bookHandTrades(account: Account, before: Position, seen: Holding, now: number): Account {
  const { amount: holding, fills } = atLowest(before, seen);
  const newest = closingFills(before, fills).reverse();
  const { dust } = symbolState(account, before.symbol);
  const { filled, cost, fee } = soldByHand(before, holding, newest, dust, now);
  // A balance that lags shows only part of a sale. Its fills then stay at hand to price the rest.
  const lags = !isShared(before, dust) && filled.lt(newest.reduce((sum, fill) => sum.plus(fill.quantity), ZERO));
  const time = newest[0]?.time ?? now;
  const sale = { filled: filled.toFixed(), cost: cost.toFixed(), feeQuote: fee.toFixed(), feeBase: '0', time };
  const rest = filled.gt(0)
    ? { ...reduced(before, sale, 'by_hand'), handFillsTo: lags ? before.handFillsTo : time }
    : before;
  // After a closing order of Tribunal's, a balance that lags would look like coins of the user's.
  const mayGrow = before.audit === 'full' && before.venueIds.length === 0;
  const others = mayGrow ? surplus(rest, seen.amount) : least(surplus(rest, holding), rest.others);
  // A shortfall that no fill explains may be a balance that lags, and then says nothing of the user's coins either.
  const unexplained = shortfall(rest, holding).gt(0);
  const audited = withPosition(account, {
    ...rest,
    audit: 'none',
    others: unexplained && filled.eq(0) ? rest.others : others.toFixed(),
    missingSince: unexplained ? (before.missingSince ?? now) : null,
  });
  if (filled.eq(0)) return audited;
  const priced = newest.length > 0 ? 'the real fills' : 'the last price, since no fill explains it';
  const message = `${sale.filled} of the ${rest.symbol} position left the account outside Tribunal. It is booked at ${priced}; ${rest.quantity} remains.`;
  return raise(audited, rest.symbol, 'traded_by_hand', `${rest.id} ${rest.quantity}`, message);
}
