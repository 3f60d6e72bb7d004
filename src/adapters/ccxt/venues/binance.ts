import type { binance, MarketInterface as Market } from 'ccxt';
import * as z from 'zod';
import type { OrderRef } from '../../../domain/orders/order.js';
import { addsUpTo, amount, type Execution, type Fill, id, type KeyRights, time } from './venue.js';

/** What Binance's spot and USD-M services have in common. */
export const PAGE_SIZE = 1000;
export const NO_SUCH_ORDER = '-2013';
export const CANCEL_REFUSED = '-2011';

const FINAL_STATUSES = ['FILLED', 'CANCELED', 'REJECTED', 'EXPIRED', 'EXPIRED_IN_MATCH'];

export const acknowledgement = z.object({ orderId: id });

const orderSchema = z.object({ orderId: id, status: z.string(), executedQty: amount, updateTime: time });

export const openOrdersSchema = z.array(
  z.object({ clientOrderId: z.string(), type: z.string() }).transform(({ clientOrderId, type }) => {
    const kind: OrderRef['kind'] = type === 'MARKET' ? 'market' : /STOP|TAKE_PROFIT/.test(type) ? 'stop' : 'limit';
    return { clientId: clientOrderId, kind };
  }),
);

const trade = z.object({
  orderId: id,
  time,
  qty: amount,
  price: amount,
  commission: amount,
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
  const { orderId, status, executedQty, updateTime } = orderSchema.parse(reply);
  const trades = executedQty === '0' ? [] : fillsSchema.parse(await readTrades(orderId, updateTime));
  const fills = trades.filter(({ venueId }) => venueId === orderId);
  const done = FINAL_STATUSES.includes(status) && addsUpTo(fills, executedQty);
  return { venueId: orderId, done, time: updateTime, fills };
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
