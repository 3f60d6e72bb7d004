import { type Account, type Position, symbolState, withPosition, withSymbolState } from '../account/account.js';
import { sellable } from '../account/position.js';
import { type Decimal, dec, roundToStep, toDecimal } from '../decimal.js';
import type { Settings } from '../settings/settings.js';
import { clientId } from './client-id.js';
import type { OrderSide } from './order.js';
import { SEND_WITHIN_MS, type TrackedOrder } from './tracked-order.js';

export interface Claimant {
  installation: string;
  settings: Settings;
  now: number;
}

type Terms = Omit<TrackedOrder, 'clientId' | 'handSetId' | 'sendBy' | 'state' | 'since' | 'amendment'>;

export function newOrder(id: string, terms: Terms, now: number): TrackedOrder {
  const sendBy = now + SEND_WITHIN_MS;
  return { ...terms, clientId: id, handSetId: null, sendBy, state: 'claimed', since: now, amendment: null };
}

/** A stop that still rests becomes the one that the new order replaces. */
export function claimOrder(account: Account, terms: Terms, { installation, settings, now }: Claimant): Account {
  const orderCount = account.orderCount + 1;
  const { order: stop } = symbolState(account, terms.symbol);
  return withSymbolState({ ...account, orderCount }, terms.symbol, {
    order: newOrder(clientId(installation, settings.exchange, now, orderCount), terms, now),
    replaced: stop && { ...stop, state: 'cancelling', since: now },
  });
}

export function closingSide({ side }: Position): OrderSide {
  return side === 'long' ? 'sell' : 'buy';
}

export function stopTerms(position: Position, price: Decimal, now: number): Terms {
  return {
    symbol: position.symbol,
    purpose: 'stop',
    side: closingSide(position),
    quantity: sellable(position).toFixed(),
    stopPrice: price,
    origin: { decisionId: position.id, time: now, price },
    arrivalPrice: price,
    entry: null,
  };
}

export function claimStop(account: Account, position: Position, claimant: Claimant): Account {
  return claimOrder(account, stopTerms(position, position.stop, claimant.now), claimant);
}

/** Above the largest market order it leaves in equal parts, so that the last is not too small to sell. */
function exitQuantity(position: Position): Decimal {
  const { maxQuantity, quantityStep } = position.instrument;
  const whole = sellable(position);
  if (maxQuantity === null || whole.lte(maxQuantity)) return whole.toFixed();
  const largest = roundToStep(dec(maxQuantity), quantityStep, 'down');
  const parts = roundToStep(whole.div(largest), '1', 'up');
  return roundToStep(whole.div(parts), quantityStep, 'up').toFixed();
}

export function claimExit(account: Account, position: Position, price: number, claimant: Claimant): Account {
  const arrivalPrice = toDecimal(price);
  const terms: Terms = {
    symbol: position.symbol,
    purpose: 'exit',
    side: closingSide(position),
    quantity: exitQuantity(position),
    stopPrice: null,
    origin: position.exit?.origin ?? { decisionId: position.id, time: claimant.now, price: arrivalPrice },
    arrivalPrice,
    entry: null,
  };
  return claimOrder(withPosition(account, { ...position, mark: price, markedAt: claimant.now }), terms, claimant);
}

/** Notes what has been learnt of an order. One that is being cancelled stays so. */
export function markOrder(account: Account, order: TrackedOrder, state: TrackedOrder['state'], now: number): Account {
  if (order.state === state || order.state === 'cancelling') return account;
  const since = state === 'cancelling' ? now : order.since;
  const marked = withSymbolState(account, order.symbol, { order: { ...order, state, since } });
  const position = account.positions[order.symbol];
  if (state !== 'resting' || !position) return marked;
  // With a stop in place the trouble is over, and the next is news.
  const { no_stop: _over, ...alerted } = symbolState(account, order.symbol).alerted;
  return withPosition(withSymbolState(marked, order.symbol, { alerted }), { ...position, failures: 0 });
}
