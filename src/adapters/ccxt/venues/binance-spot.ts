import type { binance, MarketInterface as Market } from 'ccxt';
import * as z from 'zod';
import { type Decimal, dec, toDecimal } from '../../../domain/decimal.js';
import type { OrderRef } from '../../../domain/orders/order.js';
import { DAY_MS } from '../../../domain/time.js';
import { sharedRead } from '../pacing/shared-read.js';
import {
  acknowledgement,
  CANCEL_REFUSED,
  executionOf,
  fillsSchema,
  keyRightsOf,
  NO_SUCH_ORDER,
  naming,
  openOrdersSchema,
  PAGE_SIZE,
  SPACING_MS,
} from './binance.js';
import { halving, inWindows } from './paging.js';
import { amountOrEmpty, id, unlessCode, type Venue } from './venue.js';

/** Cancelled with no fill, over 90 days ago. */
const ARCHIVED = '-2026';

const accountSchema = z.object({
  uid: id.nullish(),
  balances: z.array(z.object({ asset: z.string(), free: amountOrEmpty, locked: amountOrEmpty })),
});
const replacementSchema = z.object({ newOrderResponse: acknowledgement });

/** Binance says that a cancelled order takes the client id of its cancellation. This one can be asked for later. */
const cancelledId = ({ clientId }: OrderRef): string => `${clientId}-x`;

function cancelling(stop: OrderRef): object {
  return {
    cancelReplaceMode: 'STOP_ON_FAILURE',
    cancelRestrictions: 'ONLY_NEW',
    ...(stop.venueId
      ? { cancelOrderId: stop.venueId }
      : { cancelOrigClientOrderId: stop.clientId, cancelNewClientOrderId: cancelledId(stop) }),
  };
}

export function binanceSpot(client: binance): Venue {
  const account = sharedRead(SPACING_MS, async () =>
    accountSchema.parse(await client.privateGetAccount({ omitZeroBalances: true })),
  );

  async function balance(market: Market, coin: string | undefined): Promise<{ free: Decimal; locked: Decimal }> {
    const { balances } = await account(market);
    return balances.find(({ asset }) => asset === coin) ?? { free: '0', locked: '0' };
  }

  return {
    async obstacle({ symbol, info }) {
      return info.orderTypes.includes('STOP_LOSS') && info.cancelReplaceAllowed !== false
        ? null
        : `Binance cannot place or replace a market stop on ${symbol}, so a position could not be protected. Choose another symbol.`;
    },

    accountId: async (market) => (await account(market)).uid || null,

    marginTiers: async () => [],

    async setLeverage() {},

    async place(market, { clientId, side, quantity, stopPrice, replaces }) {
      const order = {
        symbol: market.id,
        side: side.toUpperCase(),
        quantity,
        newClientOrderId: clientId,
        newOrderRespType: 'ACK',
        ...(stopPrice === null ? { type: 'MARKET' } : { type: 'STOP_LOSS', stopPrice }),
      };
      if (!replaces) acknowledgement.parse(await client.privatePostOrder(order));
      else replacementSchema.parse(await client.privatePostOrderCancelReplace({ ...order, ...cancelling(replaces) }));
    },

    async lookup({ id: symbol }, order) {
      const find = (name: object) => unlessCode([NO_SUCH_ORDER, ARCHIVED], client.privateGetOrder({ symbol, ...name }));
      const mayBeRenamed = order.kind === 'stop' && !order.venueId;
      const reply =
        (await find(naming(order))) ?? (mayBeRenamed ? await find({ origClientOrderId: cancelledId(order) }) : null);
      if (reply === null) return null;
      return executionOf(reply, (orderId) => client.privateGetMyTrades({ symbol, orderId, limit: PAGE_SIZE }));
    },

    async cancel({ id: symbol }, order) {
      const renaming = order.kind === 'stop' && !order.venueId ? { newClientOrderId: cancelledId(order) } : {};
      await unlessCode([CANCEL_REFUSED], client.privateDeleteOrder({ symbol, ...naming(order), ...renaming }));
    },

    openOrders: async ({ id: symbol }) => openOrdersSchema.parse(await client.privateGetOpenOrders({ symbol })),

    async holding(market) {
      const { free, locked } = await balance(market, market.baseId);
      return toDecimal(dec(free).plus(locked));
    },

    freeQuote: async (market) => (await balance(market, market.quoteId)).free,

    funding: async () => [],

    async fills({ id: symbol }, from, to) {
      const read = async (span: object) =>
        fillsSchema.parse(await client.privateGetMyTrades({ symbol, limit: PAGE_SIZE, ...span }));
      // A span may be a day at most, and the newest page nearly always reaches back far enough.
      const newest = await read({});
      if (newest.length < PAGE_SIZE || newest.some((fill) => fill.time < from)) return newest;
      return inWindows(
        from,
        to,
        DAY_MS,
        halving(PAGE_SIZE, (startTime, endTime) => read({ startTime, endTime })),
      );
    },

    keyRights: (market) => keyRightsOf(client, market),
  };
}
