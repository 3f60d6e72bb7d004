import type { MarketInterface as Market } from 'ccxt';
import * as z from 'zod';
import { type Decimal, dec, toDecimal } from '../../../domain/decimal.js';
import type { FundingPayment, OpenOrder, OrderRef, OrderRequest, OrderSide } from '../../../domain/orders/order.js';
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
  stopPrice?: Decimal | undefined;
  quantity?: Decimal | undefined;
}

export type Resting = Omit<OpenOrder, 'symbol'>;

/** The maintenance margin of a position worth up to `cap` is its value times `rate`, less `deduction`. */
export interface MarginTier {
  cap: number;
  rate: number;
  deduction: number;
}

/** One symbol's wish for its funding since a time. */
export interface FundingAsk {
  symbol: string;
  from: number;
}

export const earliestOf = (asks: FundingAsk[]): number => Math.min(...asks.map(({ from }) => from));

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
  accountId(market: Market): Promise<string | null>;
  marginTiers(market: Market): Promise<MarginTier[]>;
  setLeverage(market: Market, leverage: number): Promise<void>;
  /** Makes one POST at most, and returns only if the venue acknowledged the order. */
  place(market: Market, order: OrderRequest): Promise<void>;
  /** Like `place`, on the venues that can give a resting stop a new trigger. */
  amend?(market: Market, stop: OrderRequest): Promise<void>;
  lookup(market: Market, order: OrderRef): Promise<Execution | null>;
  cancel(market: Market, order: OrderRef): Promise<void>;
  openOrders(market: Market): Promise<Resting[]>;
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
export const amountOrEmpty = z.union([amount, z.literal('').transform(() => '0')]);
export const amountOrZero = amountOrEmpty.nullish().transform((value) => value ?? '0');
/** A trigger or a size that does not apply is empty, zero or left out. */
export const amountOrNone = amountOrZero.transform((value) => (value === '0' ? undefined : value));
export const id = z.union([z.string(), z.number()]).transform(String);
export const time = z.coerce.number().positive();
export const timeOrZero = z.coerce.number().default(0);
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

/** A spot order placed by hand may be sized in the quote currency. */
export function coinsFor(value: Decimal, price: Decimal | undefined): Decimal {
  return price ? toDecimal(dec(value).div(price)) : '0';
}
