import type { Account } from '../account/account.js';
import { equityOf, exposureOf } from '../account/ledger.js';
import type { Instrument } from '../market/instrument.js';
import type { Settings } from '../settings/settings.js';
import type { EntryIntent } from './action.js';
import { roundTripCost } from './reward-risk.js';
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

export type Limit = 'table' | 'risk_budget' | 'kelly' | 'exposure' | 'balance' | 'exchange_maximum';

export interface Size {
  equity: number;
  /** What each limit allows, in the quote currency. */
  limits: Partial<Record<Limit, number>>;
  boundBy: Limit;
  notional: number;
}

/** The least of all limits. `stop` is a share of the price, and the amount at risk includes the round trip's costs. */
export function sizeEntry(intent: EntryIntent, stop: number, kellyShare: number, conditions: Conditions): Size {
  const { symbol, price, account, instrument, settings, maxNotional } = conditions;
  const { risk, exchange } = settings;
  const equity = equityOf(account, settings).toNumber();
  const cost = roundTripCost(exchange);
  const adaptive = risk.profile === 'adaptive';
  const scaled = adaptive && intent.regime === 'VOLATILE' ? equity * risk.volatileSize : equity;

  const limits: Size['limits'] = {
    table: (scaled * allocationOf(symbol, settings) * tierFor(intent.confidence, risk).sizePct) / 100,
  };
  if (adaptive) {
    limits.risk_budget = (scaled * risk.riskPerTradePct) / 100 / (stop + cost);
    limits.kelly = (scaled * risk.kellyFraction * kellyShare) / (stop + cost);
  }
  // Whatever the cap says, nothing is borrowed beyond the set leverage. Both limits leave room for the costs.
  const cap = Math.min(risk.maxExposurePct / 100, exchange.market === 'spot' ? 1 : exchange.leverage);
  limits.exposure = (equity * cap - exposureOf(account).toNumber()) / (1 + cost * cap);
  if (maxNotional !== undefined) limits.balance = maxNotional / (1 + cost * cap);
  if (instrument.maxQuantity !== null) limits.exchange_maximum = Number(instrument.maxQuantity) * price;

  const [boundBy, least] = Object.entries(limits).reduce((a, b) => (b[1] < a[1] ? b : a));
  return { equity, limits, boundBy: boundBy as Limit, notional: Math.max(0, least) };
}
