import type { binance, MarketInterface as Market } from 'ccxt';
import * as z from 'zod';
import type { OrderRef } from '../../../domain/orders/order.js';
import {
  addsUpTo,
  amount,
  amountOrNone,
  amountOrZero,
  type Execution,
  type Fill,
  id,
  type KeyRights,
  type Resting,
  side,
  time,
} from './venue.js';

/** What Binance's spot and USD-M services have in common. */
export const PAGE_SIZE = 1000;
/** The least time between two reads of the whole account, while many symbols ask. */
export const SPACING_MS = 200;
export const NO_SUCH_ORDER = '-2013';
export const CANCEL_REFUSED = '-2011';

const FINAL_STATUSES = ['FILLED', 'CANCELED', 'REJECTED', 'EXPIRED', 'EXPIRED_IN_MATCH'];

export const acknowledgement = z.object({ orderId: id });

/** The types that wait for the price to move against the position, on spot and on futures. */
export const STOP_LOSS_TYPES = ['STOP_LOSS', 'STOP_LOSS_LIMIT', 'STOP', 'STOP_MARKET'];

const orderSchema = z.object({
  orderId: id,
  status: z.string(),
  executedQty: amountOrZero,
  stopPrice: amountOrNone,
  updateTime: time,
});

const openOrder = orderSchema.omit({ updateTime: true }).extend({
  clientOrderId: z.string(),
  type: z.string(),
  side,
  origQty: amountOrZero,
  trailingDelta: z.coerce.number().optional(),
  isWorking: z.boolean().optional(),
});

export const openOrdersSchema = z.array(
  openOrder.transform((order): Resting => {
    // A stop-limit that has triggered is working in the book, and protects nothing any more.
    const waits = /STOP|TAKE_PROFIT/.test(order.type) && !order.isWorking;
    const isStopLoss = waits && STOP_LOSS_TYPES.includes(order.type) && !order.trailingDelta;
    return {
      clientId: order.clientOrderId,
      venueId: order.orderId,
      kind: order.type === 'MARKET' ? 'market' : waits ? 'stop' : 'limit',
      side: order.side,
      quantity: order.origQty,
      stopPrice: (isStopLoss && order.stopPrice) || null,
    };
  }),
);

export function naming({ clientId, venueId }: OrderRef): object {
  return venueId ? { orderId: venueId } : { origClientOrderId: clientId };
}

const trade = z.object({
  orderId: id,
  time,
  qty: amount,
  price: amount,
  commission: amountOrZero,
  commissionAsset: z.string(),
});

export const fillsSchema = z.array(
  z.union([trade.extend({ isBuyer: z.boolean() }), trade.extend({ buyer: z.boolean() })]).transform(
    (row): Fill => ({
      venueId: row.orderId,
      time: row.time,
      side: ('isBuyer' in row ? row.isBuyer : row.buyer) ? 'buy' : 'sell',
      quantity: row.qty,
      price: row.price,
      fee: { coin: row.commissionAsset, amount: row.commission },
    }),
  ),
);

/** An order names no fees, so its trades are read too. */
export async function executionOf(
  reply: unknown,
  readTrades: (orderId: string, updateTime: number) => Promise<unknown>,
): Promise<Execution> {
  const { orderId, status, executedQty, stopPrice, updateTime } = orderSchema.parse(reply);
  const trades = executedQty === '0' ? [] : fillsSchema.parse(await readTrades(orderId, updateTime));
  const fills = trades.filter(({ venueId }) => venueId === orderId);
  const done = FINAL_STATUSES.includes(status) && addsUpTo(fills, executedQty);
  return { venueId: orderId, done, time: updateTime, fills, stopPrice };
}

const restrictionsSchema = z.object({
  ipRestrict: z.boolean(),
  enableWithdrawals: z.boolean(),
  enableSpotAndMarginTrading: z.boolean(),
  enableFutures: z.boolean(),
});

export async function keyRightsOf(client: binance, market: Market): Promise<KeyRights | null> {
  if (client.options.enableDemoTrading) return null;
  const rights = restrictionsSchema.parse(await client.sapiGetAccountApiRestrictions());
  return {
    trade: market.spot ? rights.enableSpotAndMarginTrading : rights.enableFutures,
    withdraw: rights.enableWithdrawals,
    boundToIp: rights.ipRestrict,
  };
}
