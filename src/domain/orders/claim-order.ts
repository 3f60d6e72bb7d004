import { type Account, type Position, symbolState, withPosition, withSymbolState } from '../account/account.js';
import { toDecimal } from '../decimal.js';
import type { Settings } from '../settings/settings.js';
import { clientId } from './client-id.js';
import { sellable } from './next-move.js';
import { SEND_WITHIN_MS, type TrackedOrder } from './tracked-order.js';

export interface Claimant {
  installation: string;
  settings: Settings;
  now: number;
}

type Terms = Omit<TrackedOrder, 'clientId' | 'sendBy' | 'state' | 'since'>;

export function claimOrder(account: Account, terms: Terms, { installation, settings, now }: Claimant): Account {
  const orderCount = account.orderCount + 1;
  const id = clientId(installation, settings.exchange, now, orderCount);
  const order: TrackedOrder = { ...terms, clientId: id, sendBy: now + SEND_WITHIN_MS, state: 'claimed', since: now };
  return withSymbolState({ ...account, orderCount }, order.symbol, { order });
}

function closing(position: Position): Pick<Terms, 'symbol' | 'side' | 'quantity' | 'entry'> {
  const side = position.side === 'long' ? 'sell' : 'buy';
  return { symbol: position.symbol, side, quantity: sellable(position).toFixed(), entry: null };
}

export function claimStop(account: Account, position: Position, claimant: Claimant): Account {
  const { id, stop } = position;
  const origin = { decisionId: id, time: claimant.now, price: stop };
  const order: Terms = { purpose: 'stop', stopPrice: stop, origin, arrivalPrice: stop, ...closing(position) };
  return claimOrder(account, order, claimant);
}

export function claimExit(account: Account, position: Position, price: number, claimant: Claimant): Account {
  const arrivalPrice = toDecimal(price);
  const origin = position.exit?.origin ?? { decisionId: position.id, time: claimant.now, price: arrivalPrice };
  const order: Terms = { purpose: 'exit', stopPrice: null, origin, arrivalPrice, ...closing(position) };
  return claimOrder(withPosition(account, { ...position, mark: price, markedAt: claimant.now }), order, claimant);
}

export function markOrder(account: Account, symbol: string, state: TrackedOrder['state'], now: number): Account {
  const { order } = symbolState(account, symbol);
  if (!order || order.state === state || order.state === 'cancelling') return account;
  const marked = withSymbolState(account, symbol, {
    order: { ...order, state, since: state === 'cancelling' ? now : order.since },
  });
  const position = account.positions[symbol];
  return state === 'resting' && position?.failures ? withPosition(marked, { ...position, failures: 0 }) : marked;
}
