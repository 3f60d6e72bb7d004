import type { Decimal } from '../domain/decimal.js';
import type {
  FundingPayment,
  OpenOrder,
  OrderRef,
  OrderRequest,
  OrderState,
  OutsideFill,
  SendResult,
  StopMove,
} from '../domain/orders/order.js';

/**
 * One trading account at one venue. Quantities are in the base coin. A query that fails throws an ExchangeError:
 * it never answers "none" or "zero". An `urgent` query is one that a position without a stop is waiting for. It goes
 * ahead of other requests, as every stop and exit does.
 */
export interface Exchange {
  /** How long after it is sent the venue may still accept a request. */
  readonly receiveWindowMs: number;
  readonly stopMove: StopMove;
  /** The venue's id of the account that the key opens, or null if it does not say. It is asked for once. */
  accountId(symbol: string): Promise<string | null>;
  /** The share of a perpetual position of this value that must remain as margin, or it is liquidated. */
  maintenanceMargin(symbol: string, notional: number): Promise<number>;
  /** Before an entry: sets the leverage, and refuses an account mode that Tribunal cannot trade in. */
  prepare(symbol: string): Promise<void>;
  /**
   * Sends the order once, never retrying, and never throws. The request is not signed after `sendBy`, so the venue
   * cannot accept it later than that plus the receive window.
   */
  send(order: OrderRequest, sendBy: number): Promise<SendResult>;
  /** Gives a resting stop the trigger in `stop.stopPrice`, on the terms of `send`. Only a lookup proves that it moved. */
  amend(stop: OrderRequest, sendBy: number): Promise<SendResult>;
  /** Null means the venue answered and has no such order yet. A triggered stop reports its real fills. */
  lookup(order: OrderRef, urgent?: boolean): Promise<OrderState | null>;
  /** Returning proves nothing, and an order that is already gone is no error: look it up afterwards. */
  cancel(order: OrderRef): Promise<void>;
  /** Every resting order on the symbol, stops included, whoever placed it. */
  openOrders(symbol: string, urgent?: boolean): Promise<OpenOrder[]>;
  /** Spot: the base coin held, free and locked, the user's own included. Perpetual: the position, negative if short. */
  holding(symbol: string, urgent?: boolean): Promise<Decimal>;
  /** The quote currency that is free to spend or to use as margin. */
  freeQuote(symbol: string): Promise<Decimal>;
  /** Funding settled on the symbol after `since`, positive when received. */
  funding(symbol: string, since: number): Promise<FundingPayment[]>;
  /** Fills on the symbol after `since`, oldest first, to price what the user closed by hand. */
  fills(symbol: string, since: number, urgent?: boolean): Promise<OutsideFill[]>;
}
