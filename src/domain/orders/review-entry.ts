import type { Account } from '../account/account.js';
import { activeSymbols } from '../account/health.js';
import { reservedOf } from '../account/ledger.js';
import { wrongAccount } from '../account/protections.js';
import { type Decimal, dec, toDecimal } from '../decimal.js';
import { type Instrument, midPrice, type Quote } from '../market/instrument.js';
import { round } from '../market/window-facts.js';
import { byteLength } from '../models/text-size.js';
import { type Denial, type EntryIntent, hold, type Plan } from '../risk/action.js';
import { gateEntry } from '../risk/gates.js';
import { liquidationFirst, liquidationPrice } from '../risk/liquidation.js';
import { isoTime } from '../time.js';
import { type Claimant, claimOrder } from './claim-order.js';
import { installationOf } from './client-id.js';
import type { OrderRef } from './order.js';
import { post, raise, raiseDaily } from './outbox.js';
import { isHeldElsewhere } from './own-account.js';

/** An item cannot pass 400 KB, and one that cannot be written would block exits too. The rest is room to grow. */
const MOST_ACCOUNT_BYTES = 220_000;

/** What the venue shows just before an entry. */
export interface Arrival {
  quote: Quote;
  instrument: Instrument;
  holding: Decimal;
  freeQuote: Decimal;
  openOrders: OrderRef[];
  accountId: string | null;
  /** Null where the position could not be liquidated. */
  maintenanceMargin: number | null;
}

/** A refusal is stored like a fill, so that a second delivery of the plan cannot trade after the first said hold. */
export function refuse(account: Account, plan: Plan, denial: Denial): Account {
  return post(account, plan.symbol, { kind: 'outcome', planId: plan.id, action: hold(denial, plan.action.proposal) });
}

export function expiry(plan: Plan, now: number): Denial | null {
  if (now <= plan.expiresAt) return null;
  const message = `The verdict expired at ${isoTime(plan.expiresAt)}, before its order could be sent.`;
  return { code: 'verdict_expired', message, numbers: { late_ms: now - plan.expiresAt } };
}

function priceMoved({ decisionPrice }: Plan, quote: Quote, price: number, limit: number): Denial | null {
  const furthest = Math.max(Math.abs(price - decisionPrice), Math.abs(midPrice(quote) - decisionPrice));
  const moved = round((10_000 * furthest) / decisionPrice, 100);
  if (moved <= limit) return null;
  const message = `The price went from ${decisionPrice} to ${price} since the decision: ${moved} bps, over the limit of ${limit}.`;
  return { code: 'price_moved', message, numbers: { moved_bps: moved, limit_bps: limit } };
}

/** Gates the entry again and claims it, or records why not. One conditional write carries the result. */
export function reviewEntry(
  account: Account,
  plan: Plan,
  intent: EntryIntent,
  { quote, instrument, holding, freeQuote, openOrders, accountId, maintenanceMargin }: Arrival,
  claimant: Claimant,
): Account {
  const { settings, installation, now } = claimant;
  const { symbol } = plan;
  const spot = settings.exchange.market === 'spot';
  const price = intent.side === 'long' ? quote.ask : quote.bid;
  const late = expiry(plan, now) ?? priceMoved(plan, quote, price, settings.execution.maxSlippageBps);
  if (late) return refuse(account, plan, late);

  const elsewhere = activeSymbols(account).find((other) => isHeldElsewhere(account, other, accountId));
  if (elsewhere) {
    const denial = wrongAccount(elsewhere);
    return refuse(raiseDaily(account, symbol, 'wrong_account', denial.message, now), plan, denial);
  }

  const buyingPower = dec(freeQuote).times(spot ? 1 : settings.exchange.leverage);
  const maxNotional = buyingPower.minus(reservedOf(account)).toNumber();
  const action = gateEntry(intent, { symbol, price, account, instrument, settings, now, maxNotional });
  if (action.quantity === null) return post(account, symbol, { kind: 'outcome', planId: plan.id, action });

  if (maintenanceMargin !== null) {
    const liquidation = liquidationPrice(intent.side, price, settings.exchange.leverage, maintenanceMargin);
    const unsafe = liquidationFirst(intent.side, price, Number(action.stop), liquidation);
    if (unsafe) return refuse(account, plan, unsafe);
  }

  const foreign = openOrders.find((order) => installationOf(order.clientId) !== null);
  if (foreign) {
    const owner = installationOf(foreign.clientId);
    const whose = owner === installation ? 'is missing from these records' : `belongs to installation ${owner}`;
    const message = `The open order ${foreign.clientId} on ${symbol} ${whose}. Close that position and cancel the order to allow entries.`;
    const alerted = raise(account, symbol, 'foreign_orders', foreign.clientId, message);
    return refuse(alerted, plan, { code: 'foreign_orders', message, numbers: {} });
  }
  if (!spot && !dec(holding).eq(0)) {
    const message = `The exchange shows a ${symbol} position of ${holding} that Tribunal did not open, and an entry would merge with it.`;
    return refuse(account, plan, { code: 'foreign_position', message, numbers: { holding: Number(holding) } });
  }

  const bytes = byteLength(JSON.stringify([account, intent]));
  if (bytes > MOST_ACCOUNT_BYTES) {
    const message = 'The account holds as many positions as it can store. Entries go on once some have closed.';
    return refuse(account, plan, { code: 'account_full', message, numbers: { bytes, limit: MOST_ACCOUNT_BYTES } });
  }

  // The plan's size may be what a person approved, so a second look can shrink it but never raise it.
  const planned = plan.action.quantity ?? action.quantity;
  const order = {
    symbol,
    purpose: 'entry',
    side: intent.side === 'long' ? 'buy' : 'sell',
    quantity: dec(planned).lt(action.quantity) ? planned : action.quantity,
    stopPrice: null,
    origin: { decisionId: plan.id, time: plan.decidedAt, price: toDecimal(plan.decisionPrice) },
    arrivalPrice: toDecimal(price),
    entry: { action, intent, instrument, others: holding, accountId },
  } as const;
  return claimOrder(account, order, claimant);
}
