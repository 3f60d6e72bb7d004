import type { Decimal } from '../decimal.js';

export type OrderSide = 'buy' | 'sell';

export interface OrderRef {
  /** At most 32 letters and digits, which every venue accepts. */
  clientId: string;
  symbol: string;
  /** Venues keep stops apart from other orders. Tribunal itself sends no `limit` order. */
  kind: 'market' | 'stop' | 'limit';
  /** Set for an order that the user placed, which may have no client id. The venue is then asked by this. */
  venueId?: string | undefined;
  /** No fill of the order is older, so a venue need search no further back. */
  claimedAt?: number | undefined;
}

export interface OpenOrder extends OrderRef {
  venueId: string;
  side: OrderSide;
  /** Null if it closes the whole position, whatever its size. */
  quantity: Decimal | null;
  /** The fixed trigger of a stop-loss. Null for any other order, a take-profit or a trailing stop included. */
  stopPrice: Decimal | null;
}

export interface OrderRequest extends OrderRef {
  side: OrderSide;
  quantity: Decimal;
  /** The trigger of a stop, which then fills at the market. */
  stopPrice: Decimal | null;
  /** True for every exit and stop. */
  reduceOnly: boolean;
  /** A stop that the same request cancels first. If it is no longer there untouched, the order is rejected. */
  replaces?: OrderRef | undefined;
}

export interface OrderState {
  /** `done` is final: filled, cancelled or expired, with every fill and fee counted. */
  status: 'open' | 'done';
  /** The venue's id of the order that the fills belong to. */
  venueId: string;
  /** Before any fee. */
  filled: Decimal;
  /** The sum of price × quantity over the fills. */
  cost: Decimal;
  /** Fees paid in the quote currency, or in a third coin and valued in it. */
  feeQuote: Decimal;
  /** Fees taken out of the base coin received. */
  feeBase: Decimal;
  /** The last fill or change. */
  time: number;
  /** A stop's trigger as it stands now, where the venue says, and its size where the user can edit that. */
  stopPrice?: Decimal | undefined;
  quantity?: Decimal | undefined;
}

/** `price_limit`: the market is outside the band in which the venue trades. `expired`: the request came too late. */
export type RejectionCause = 'access' | 'funds' | 'size' | 'would_trigger' | 'price_limit' | 'expired' | 'other';

/** Only a listed, definite refusal is `rejected`. Whatever else goes wrong is `unresolved`: the order may exist. */
export type SendResult =
  | { outcome: 'accepted' }
  | { outcome: 'rejected'; cause: RejectionCause; message: string }
  /** The venue did not look at the order, or it could not be sent. It may be tried again from `retryAt`. */
  | { outcome: 'throttled'; retryAt: number; message: string }
  | { outcome: 'unresolved'; message: string };

export type Rejection = Extract<SendResult, { outcome: 'rejected' }>;

/**
 * How a venue moves a stop without a gap. `amend`: the same order gets a new trigger. `replace`: one request cancels it
 * and places its successor, a stop or an exit. `overlap`: the new stop is placed before the old one is cancelled.
 */
export type StopMove = 'amend' | 'replace' | 'overlap';

export interface OutsideFill {
  /** Matches `OrderState.venueId` when the fill is Tribunal's own. */
  venueId: string;
  time: number;
  side: OrderSide;
  quantity: Decimal;
  price: Decimal;
  feeQuote: Decimal;
}

/** What was traded, by whatever order. */
export type Fills = Omit<OrderState, 'status' | 'venueId' | 'stopPrice' | 'quantity'>;

export interface FundingPayment {
  id: string;
  time: number;
  /** Positive when received. */
  amount: Decimal;
}
