import type { MarketInterface as Market } from 'ccxt';
import * as z from 'zod';
import { type Decimal, dec, toDecimal } from '../../../domain/decimal.js';
import type { FundingPayment, OrderRef, OrderRequest, OrderSide } from '../../../domain/orders/order.js';
import { replyOf } from '../failure.js';

/** Positive when paid. The coin is spelled as the venue spells it. */
interface Fee {
  coin: string;
  amount: Decimal;
}

export interface Fill {
  venueId: string;
  time: number;
  side: OrderSide;
  quantity: Decimal;
  price: Decimal;
  fee: Fee;
}

/** What has become of one order so far. */
export interface Execution {
  venueId: string;
  done: boolean;
  time: number;
  fills: Fill[];
}

export interface KeyRights {
  trade: boolean;
  withdraw: boolean;
  boundToIp: boolean;
}

/**
 * One venue's private API, in base-coin quantities. These use ccxt's raw endpoints, which sign, pace and route each
 * request: its unified calls turn decimals into floats, make further requests unasked and miss stops kept in other lists.
 */
export interface Venue {
  /** Why Tribunal cannot trade this market on this account, with the remedy. Changes nothing. */
  obstacle(market: Market): Promise<string | null>;
  setLeverage(market: Market, leverage: number): Promise<void>;
  /** Makes one POST at most, and returns only if the venue acknowledged the order. */
  place(market: Market, order: OrderRequest): Promise<void>;
  lookup(market: Market, order: OrderRef): Promise<Execution | null>;
  cancel(market: Market, order: OrderRef): Promise<void>;
  openOrders(market: Market): Promise<Omit<OrderRef, 'symbol'>[]>;
  holding(market: Market): Promise<Decimal>;
  freeQuote(market: Market): Promise<Decimal>;
  funding(market: Market, from: number, to: number): Promise<FundingPayment[]>;
  fills(market: Market, from: number, to: number): Promise<Fill[]>;
  /** Null where the venue's demo service cannot say. */
  keyRights(market: Market): Promise<KeyRights | null>;
}

/** The pieces that replies are made of. Venues send numbers as text, and an empty text for one that does not apply. */
export const amount = z
  .string()
  .regex(/^-?\d+(\.\d+)?(e[+-]?\d+)?$/i)
  .transform((text) => toDecimal(text));
export const amountOrZero = z.union([amount, z.literal(['', undefined]).transform(() => '0')]).default('0');
export const id = z.union([z.string(), z.number()]).transform(String);
export const time = z.coerce.number().positive();
export const side = z
  .string()
  .toLowerCase()
  .pipe(z.enum(['buy', 'sell']));

/** Null when the venue answers with one of these codes. Any other failure stays a failure. */
export function unlessCode<T>(codes: string[], request: Promise<T>): Promise<T | null> {
  return request.catch((error: unknown) => (codes.includes(replyOf(error)?.code ?? '') ? null : Promise.reject(error)));
}

/** Fills are listed a moment after the order shows them, and until they all are, its fees are not known. */
export function addsUpTo(fills: Fill[], filled: Decimal): boolean {
  return fills.reduce((sum, fill) => sum.plus(fill.quantity), dec(0)).gte(filled);
}
