import type { Account } from '../account/account.js';
import { equityOf, exposureOf, fillAllowance, openRiskOf } from '../account/ledger.js';
import type { Instrument } from '../market/instrument.js';
import type { Settings } from '../settings/settings.js';
import type { EntryIntent } from './action.js';
import { openRiskCapPct } from './budget.js';
import type { Kelly } from './kelly.js';
import { leastQuantity } from './minimum-order.js';
import { lossAtStop, roundTripCost } from './reward-risk.js';
import { allocationOf, tierFor } from './sizing-table.js';

export interface Conditions {
  symbol: string;
  price: number;
  account: Account;
  instrument: Instrument;
  settings: Settings;
  now: number;
  /** What the exchange's free balance can pay for, where that is known. */
  maxNotional?: number;
}

export type Limit =
  | 'table'
  | 'risk_budget'
  | 'kelly'
  | 'risk_share'
  | 'exchange_minimum'
  | 'open_risk'
  | 'exposure'
  | 'balance'
  | 'exchange_maximum';

type Allowed = [limit: Limit, notional: number];

export interface Size {
  equity: number;
  /** What each limit allows, in the quote currency. */
  limits: Partial<Record<Limit, number>>;
  boundBy: Limit;
  notional: number;
}

/** A smaller part of a trade would take the symbol's one position for the whole trend, and earn next to nothing. */
const LEAST_PART = 0.5;

/** The least of all limits, for an entry with its stop at the price `stop`. */
export function sizeEntry(intent: EntryIntent, stop: number, edge: Kelly | null, conditions: Conditions): Size {
  const { symbol, price, account, instrument, settings, maxNotional } = conditions;
  const { risk, exchange } = settings;
  const equity = equityOf(account, settings).toNumber();
  const cost = roundTripCost(exchange);
  const lossShare = lossAtStop(intent.side, price, stop, exchange) / price;
  const adaptive = risk.profile === 'adaptive';
  const scaled = adaptive && intent.regime === 'VOLATILE' ? equity * risk.volatileSize : equity;
  const allocated = scaled * allocationOf(symbol, settings, risk.maxPositions);

  const limits: Size['limits'] = { table: (allocated * tierFor(intent.confidence, risk).sizePct) / 100 };
  if (adaptive) limits.risk_budget = (scaled * risk.riskPerTradePct) / 100 / lossShare;
  if (edge) limits.kelly = (scaled * risk.kellyFraction * edge.share) / lossShare;
  const capPct = openRiskCapPct(risk);
  if (capPct !== null) {
    const share = (allocated * capPct) / 100 / lossShare;
    // A small account would never trade on its shares, so it may take the smallest order if every other limit allows
    // that. The order must still be large enough after the price has moved, before its claim and before its fill.
    const lowest = Math.min(price, stop) / fillAllowance(settings) ** 2;
    const smallest = leastQuantity(instrument, lowest, exchange).toNumber() * price;
    if (share < smallest) limits.exchange_minimum = smallest;
    else limits.risk_share = share;
    const room = (equity * capPct) / 100 - openRiskOf(account, settings);
    limits.open_risk = room / lossShare / fillAllowance(settings);
  }
  // Whatever the cap says, nothing is borrowed beyond the set leverage. Both limits leave room for the costs.
  const cap = Math.min(risk.maxExposurePct / 100, exchange.market === 'spot' ? 1 : exchange.leverage);
  limits.exposure = (equity * cap - exposureOf(account).toNumber()) / (1 + cost * cap);
  if (maxNotional !== undefined) limits.balance = maxNotional / (1 + cost * cap);
  if (instrument.maxQuantity !== null) limits.exchange_maximum = Number(instrument.maxQuantity) * price;

  const [[boundBy, least], [, next]] = Object.entries(limits).sort((a, b) => a[1] - b[1]) as [Allowed, Allowed];
  const isSliver = boundBy === 'open_risk' && least < LEAST_PART * next;
  return { equity, limits, boundBy, notional: isSliver ? 0 : Math.max(0, least) };
}
