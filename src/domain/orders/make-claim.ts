import { type Account, bookOf, type Position, withBook, withPosition } from '../account/account.js';
import { toDecimal } from '../decimal.js';
import type { Settings } from '../settings/settings.js';
import { type Claim, SEND_WITHIN_MS } from './claim.js';
import { clientId } from './client-id.js';
import { sellable } from './next-move.js';

export interface Claimant {
  installation: string;
  settings: Settings;
  now: number;
}

type Order = Omit<Claim, 'clientId' | 'sendBy' | 'state' | 'since'>;

export function withClaim(account: Account, order: Order, { installation, settings, now }: Claimant): Account {
  const orderCount = account.orderCount + 1;
  const id = clientId(installation, settings.exchange, now, orderCount);
  const claim: Claim = { ...order, clientId: id, sendBy: now + SEND_WITHIN_MS, state: 'claimed', since: now };
  return withBook({ ...account, orderCount }, order.symbol, { claim });
}

function closing(position: Position): Pick<Order, 'symbol' | 'side' | 'quantity' | 'entry'> {
  const side = position.side === 'long' ? 'sell' : 'buy';
  return { symbol: position.symbol, side, quantity: sellable(position).toFixed(), entry: null };
}

export function claimStop(account: Account, position: Position, claimant: Claimant): Account {
  const { id, stop } = position;
  const origin = { decisionId: id, time: claimant.now, price: stop };
  const order: Order = { purpose: 'stop', stopPrice: stop, origin, arrivalPrice: stop, ...closing(position) };
  return withClaim(account, order, claimant);
}

export function claimExit(account: Account, position: Position, price: number, claimant: Claimant): Account {
  const arrivalPrice = toDecimal(price);
  const origin = position.exit?.origin ?? { decisionId: position.id, time: claimant.now, price: arrivalPrice };
  const order: Order = { purpose: 'exit', stopPrice: null, origin, arrivalPrice, ...closing(position) };
  return withClaim(withPosition(account, { ...position, mark: price, markedAt: claimant.now }), order, claimant);
}

export function markClaim(account: Account, symbol: string, state: Claim['state'], now: number): Account {
  const { claim } = bookOf(account, symbol);
  if (!claim || claim.state === state || claim.state === 'cancelling') return account;
  const marked = withBook(account, symbol, {
    claim: { ...claim, state, since: state === 'cancelling' ? now : claim.since },
  });
  const position = account.positions[symbol];
  return state === 'resting' && position?.failures ? withPosition(marked, { ...position, failures: 0 }) : marked;
}
