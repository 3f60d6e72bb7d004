import type { binance } from 'ccxt';
import * as z from 'zod';
import { type Decimal, dec, toDecimal } from '../../../domain/decimal.js';
import { DAY_MS } from '../../../domain/time.js';
import {
  acknowledgement,
  CANCEL_REFUSED,
  executionOf,
  fillsSchema,
  keyRightsOf,
  NO_SUCH_ORDER,
  openOrdersSchema,
  PAGE_SIZE,
} from './binance.js';
import { halving, inWindows } from './paging.js';
import { amount, unlessCode, type Venue } from './venue.js';

/** Cancelled with no fill, over 90 days ago. */
const ARCHIVED = '-2026';

const accountSchema = z.object({ balances: z.array(z.object({ asset: z.string(), free: amount, locked: amount })) });

export function binanceSpot(client: binance): Venue {
  async function balance(coin: string): Promise<{ free: Decimal; locked: Decimal }> {
    const { balances } = accountSchema.parse(await client.privateGetAccount({ omitZeroBalances: true }));
    return balances.find(({ asset }) => asset === coin) ?? { free: '0', locked: '0' };
  }

  return {
    async obstacle(market) {
      return market.info.orderTypes.includes('STOP_LOSS')
        ? null
        : `Binance takes no market stop on ${market.symbol}, so a position could not be protected. Choose another symbol.`;
    },

    async setLeverage() {},

    async place(market, { clientId, side, quantity, stopPrice }) {
      const reply = await client.privatePostOrder({
        symbol: market.id,
        side: side.toUpperCase(),
        quantity,
        newClientOrderId: clientId,
        newOrderRespType: 'ACK',
        ...(stopPrice === null ? { type: 'MARKET' } : { type: 'STOP_LOSS', stopPrice }),
      });
      acknowledgement.parse(reply);
    },

    async lookup({ id: symbol }, { clientId }) {
      const request = client.privateGetOrder({ symbol, origClientOrderId: clientId });
      const order = await unlessCode([NO_SUCH_ORDER, ARCHIVED], request);
      if (order === null) return null;
      return executionOf(order, (orderId) => client.privateGetMyTrades({ symbol, orderId, limit: PAGE_SIZE }));
    },

    async cancel({ id: symbol }, { clientId }) {
      await unlessCode([CANCEL_REFUSED], client.privateDeleteOrder({ symbol, origClientOrderId: clientId }));
    },

    openOrders: async ({ id: symbol }) => openOrdersSchema.parse(await client.privateGetOpenOrders({ symbol })),

    async holding(market) {
      const { free, locked } = await balance(market.baseId as string);
      return toDecimal(dec(free).plus(locked));
    },

    freeQuote: async (market) => (await balance(market.quoteId as string)).free,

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
