import * as z from 'zod';
import { dec, decimalSchema } from '../../domain/decimal.js';
import type { Observation } from '../../domain/market/history.js';
import type { Settings } from '../../domain/settings/settings.js';
import type { Collection } from '../../ports/store.js';

/** An order is looked up until it is final and never after, so only the last few need keeping. */
const ORDERS_KEPT = 10;
const PAYMENTS_KEPT = 100;

const orderSchema = z.object({
  clientId: z.string(),
  venueId: z.string(),
  side: z.enum(['buy', 'sell']),
  quantity: decimalSchema,
  reduceOnly: z.boolean(),
  status: z.enum(['open', 'done']),
  filled: decimalSchema,
  price: decimalSchema,
  fee: decimalSchema,
  time: z.number(),
  /** For a stop: its trigger, and the close of the last candle that it was checked against. */
  stop: z.object({ price: z.number(), checkedTo: z.number() }).nullable(),
});
export type PaperOrder = z.infer<typeof orderSchema>;

const paperSymbolSchema = z.object({
  holding: decimalSchema,
  /** All quote currency received on this symbol less all paid. */
  cash: decimalSchema,
  lastPrice: decimalSchema,
  orderCount: z.int(),
  orders: z.array(orderSchema),
  fundedTo: z.number(),
  payments: z.array(z.object({ id: z.string(), time: z.number(), amount: decimalSchema })),
});
export type PaperSymbol = z.infer<typeof paperSymbolSchema>;

/** The paper venue's side of things, one item a symbol. The ledger learns of it only through the Exchange port. */
export const PAPER: Collection<PaperSymbol> = { name: 'paper', format: 1, schema: paperSymbolSchema };

export const NEW_PAPER_SYMBOL: PaperSymbol = {
  holding: '0',
  cash: '0',
  lastPrice: '0',
  orderCount: 0,
  orders: [],
  fundedTo: 0,
  payments: [],
};

/** Adds the order, or replaces its earlier state. */
export function withOrder(paper: PaperSymbol, order: PaperOrder): PaperSymbol {
  const at = paper.orders.findLastIndex(({ venueId }) => venueId === order.venueId);
  if (at >= 0) return { ...paper, orders: paper.orders.with(at, order) };
  const all = [...paper.orders, order];
  return {
    ...paper,
    orders: all.filter(({ status }, index) => status === 'open' || index >= all.length - ORDERS_KEPT),
  };
}

/** Fills the order at `price` less slippage, for a fee in the quote currency. */
export function filled(
  paper: PaperSymbol,
  order: PaperOrder,
  price: number,
  time: number,
  { slippageBps, feeBps }: Settings['exchange'],
): PaperSymbol {
  const sign = order.side === 'buy' ? 1 : -1;
  const reducible = dec(paper.holding).times(-sign);
  const quantity = order.reduceOnly && reducible.lt(order.quantity) ? reducible : dec(order.quantity);
  if (quantity.lte(0)) return withOrder(paper, { ...order, status: 'done', time });
  const fillPrice = dec((price * (1 + (sign * slippageBps) / 10_000)).toPrecision(12));
  const cost = quantity.times(fillPrice);
  const fee = cost.times(feeBps).times('0.0001').round(8);
  const traded = {
    ...paper,
    holding: quantity.times(sign).plus(paper.holding).toFixed(),
    cash: dec(paper.cash).minus(cost.times(sign)).minus(fee).toFixed(),
    lastPrice: fillPrice.toFixed(),
    ...(Number(paper.holding) === 0 && { fundedTo: time, payments: [] }),
  };
  const fill = { filled: quantity.toFixed(), price: traded.lastPrice, fee: fee.toFixed() };
  return withOrder(traded, { ...order, ...fill, status: 'done', time });
}

/** Settles funding. A long pays a positive rate. However many payments are new, all stay until the next are made. */
export function paidFunding(paper: PaperSymbol, rates: (Observation & { price: number })[]): PaperSymbol {
  const payments = rates.map(({ knownAt, value, price }) => ({
    id: String(knownAt),
    time: knownAt,
    amount: dec(paper.holding).times(price).times(-value).round(8).toFixed(),
  }));
  return {
    ...paper,
    cash: payments.reduce((cash, { amount }) => cash.plus(amount), dec(paper.cash)).toFixed(),
    fundedTo: payments.at(-1)?.time ?? paper.fundedTo,
    payments: [...paper.payments.slice(-PAYMENTS_KEPT), ...payments],
  };
}
