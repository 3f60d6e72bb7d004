import { type Account, type Position, withPosition } from '../account/account.js';
import { dec } from '../decimal.js';
import { splitSymbol } from '../market/instrument.js';
import { signOf } from '../risk/action.js';
import { stopPrice } from '../risk/stops.js';
import type { OrderState } from './order.js';
import { averagePrice, feeOf } from './order-costs.js';
import { post } from './outbox.js';
import { claimedAt, type TrackedOrder } from './tracked-order.js';

/** A fill that is found later than this may have been dealt with by the user meanwhile. */
const UNATTENDED_MS = 30_000;

/** Turns a filled entry into a position. The stop keeps its planned distance from the real fill. */
export function openPosition(account: Account, order: TrackedOrder, state: OrderState, now: number): Account {
  const { action, intent, instrument, others, accountId = null } = order.entry ?? {};
  if (!action?.proposal || !intent || !instrument || !others) throw new TypeError(`${order.clientId} is no entry`);
  const { symbol, origin } = order;
  const { side, price, stop: plannedStop, target, trails } = action.proposal;
  const { time } = state;
  const entryPrice = averagePrice(state.cost, state.filled);
  const quantity = dec(state.filled).minus(state.feeBase).toFixed();
  const mark = Number(entryPrice);
  const stop = stopPrice(side, (mark * plannedStop) / price, instrument.priceStep);
  const position: Position = {
    id: origin.decisionId,
    symbol,
    side,
    quantity,
    entryPrice,
    claimedAt: claimedAt(order),
    openedAt: time,
    stop,
    target,
    trails,
    mark,
    markedAt: time,
    regime: intent.regime,
    reason: intent.reason,
    accountId,
    instrument,
    risk: Number(state.cost) * Math.abs(1 - plannedStop / price),
    stops: [{ time, price: Number(stop) }],
    bestClose: mark,
    trailedTo: null,
    cash: dec(state.cost).times(-signOf(side)).minus(state.feeQuote).toFixed(),
    fees: feeOf(state).toFixed(),
    funding: '0',
    // A part may have filled, and paid funding, before the order's last change.
    fundedTo: Math.min(time, claimedAt(order)),
    fundingCheckedAt: time,
    closed: null,
    others,
    venueIds: [],
    handFillsTo: time,
    missingSince: null,
    audit: now - time > UNATTENDED_MS ? 'full' : 'none',
    exit: null,
    failures: 0,
    stopRetryAt: 0,
  };
  const outcome = { ...action, quantity, price: entryPrice, stop };
  const opened = withPosition({ ...account, currency: splitSymbol(symbol).quote }, position);
  return post(opened, symbol, { kind: 'outcome', planId: position.id, action: outcome });
}
