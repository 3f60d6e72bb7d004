import type { binance, MarketInterface as Market } from 'ccxt';
import * as z from 'zod';
import { dec, toDecimal } from '../../../domain/decimal.js';
import type { OrderRef } from '../../../domain/orders/order.js';
import { DAY_MS, HOUR_MS } from '../../../domain/time.js';
import { sharedRead, soleOf } from '../pacing/shared-read.js';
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
  STOP_LOSS_TYPES,
} from './binance.js';
import { halving, inWindows } from './paging.js';
import { Recent } from './recent.js';
import {
  amountOrEmpty,
  amountOrNone,
  amountOrZero,
  type Execution,
  earliestOf,
  type FundingAsk,
  id,
  type Resting,
  side,
  time,
  timeOrZero,
  unlessCode,
  type Venue,
} from './venue.js';

const DEAD_STOP_STATUSES = ['CANCELED', 'EXPIRED', 'REJECTED'];
/** Income and the position mode weigh 30 each, of 2,400 a minute. */
const HEAVY_SPACING_MS = 1000;
const UNFILLED_KEPT_MS = 3 * DAY_MS;

const stopSchema = z.object({
  algoId: id,
  clientAlgoId: z.string(),
  algoStatus: z.string(),
  actualOrderId: id.nullish(),
  orderType: z.string(),
  side,
  quantity: amountOrZero,
  closePosition: z.boolean().default(false),
  triggerPrice: amountOrNone,
  createTime: time,
  updateTime: timeOrZero,
});
type Stop = z.infer<typeof stopSchema>;

const cancellationSchema = z.object({ algoId: id, code: id.pipe(z.literal('200')) });
const modeSchema = z.object({ dualSidePosition: z.boolean() });
const positionsSchema = z.array(z.object({ symbol: z.string(), positionAmt: amountOrEmpty }));
const balancesSchema = z.array(
  z.object({ accountAlias: z.string().optional(), asset: z.string(), availableBalance: amountOrEmpty }),
);
const incomeSchema = z.array(z.object({ symbol: z.string(), tranId: id, time, income: amountOrEmpty }));
const bracket = z.object({
  notionalCap: z.coerce.number(),
  maintMarginRatio: z.coerce.number(),
  cum: z.coerce.number(),
});
const brackets = z.object({ brackets: z.array(bracket) });
/** Binance documents both shapes. */
const bracketsSchema = z.union([brackets, z.tuple([brackets]).transform(([only]) => only)]);

function namingStop({ clientId, venueId }: OrderRef): object {
  return venueId ? { algoId: venueId } : { clientAlgoId: clientId };
}

function restingOf(stop: Stop): Resting {
  return {
    clientId: stop.clientAlgoId,
    venueId: stop.algoId,
    kind: 'stop',
    side: stop.side,
    quantity: stop.closePosition ? null : stop.quantity,
    stopPrice: (STOP_LOSS_TYPES.includes(stop.orderType) && stop.triggerPrice) || null,
  };
}

/** USD-M futures. Stops live in a separate service, which places an ordinary order when one triggers. */
export function binancePerpetual(client: binance): Venue {
  // A stop that is over three days old is forgotten the moment it is cancelled, so the cancellation is the only proof
  // that it never filled. Without that proof, the stop that replaces it would have to wait.
  const cancelled = new Recent<Execution>();

  async function lookupOrder({ id: symbol }: Market, which: object): Promise<Execution | null> {
    const order = await unlessCode([NO_SUCH_ORDER], client.fapiPrivateGetOrder({ symbol, ...which }));
    if (order === null) return null;
    return executionOf(order, (orderId, updateTime) => {
      // An order id finds only the last week's trades, and nothing says that it may be sent with a span.
      const recent = client.nonce() - updateTime < 6 * DAY_MS;
      const which = recent ? { orderId } : { startTime: updateTime - HOUR_MS, endTime: updateTime + HOUR_MS };
      return client.fapiPrivateGetUserTrades({ symbol, limit: PAGE_SIZE, ...which });
    });
  }

  async function openStops({ id: symbol }: Market): Promise<Stop[]> {
    return z.array(stopSchema).parse(await client.fapiPrivateGetOpenAlgoOrders({ symbol }));
  }

  const balances = sharedRead(SPACING_MS, async () => balancesSchema.parse(await client.fapiPrivateV3GetBalance()));
  const mode = sharedRead(HEAVY_SPACING_MS, async () =>
    modeSchema.parse(await client.fapiPrivateGetPositionSideDual()),
  );
  const positions = sharedRead(SPACING_MS, async () =>
    positionsSchema.parse(await client.fapiPrivateV3GetPositionRisk()),
  );
  const income = sharedRead(HEAVY_SPACING_MS, (asks: FundingAsk[]) => {
    const sole = soleOf(asks);
    const query = { ...(sole && { symbol: sole.symbol }), incomeType: 'FUNDING_FEE', limit: PAGE_SIZE };
    const read = halving(PAGE_SIZE, async (startTime, endTime) =>
      incomeSchema.parse(await client.fapiPrivateGetIncome({ ...query, startTime, endTime })),
    );
    const from = earliestOf(asks);
    return read(from, Math.max(from, client.nonce()));
  });

  async function lookupStop(market: Market, order: OrderRef): Promise<Execution | null> {
    const reply = await unlessCode([NO_SUCH_ORDER], client.fapiPrivateGetAlgoOrder(namingStop(order)));
    const cancellation = cancelled.get(order);
    if (!reply && cancellation) return cancellation;
    const isAsked = (open: Stop) =>
      order.venueId ? open.algoId === order.venueId : open.clientAlgoId === order.clientId;
    // A stop placed over 90 days ago cannot be queried, though it still rests.
    const stop = reply ? stopSchema.parse(reply) : (await openStops(market)).find(isAsked);
    if (!stop) return null;
    const time = stop.updateTime || stop.createTime;
    const orderId = Number(stop.actualOrderId) > 0 ? stop.actualOrderId : null;
    const triggered = orderId && (await lookupOrder(market, { orderId }));
    if (triggered) return { ...triggered, stopPrice: stop.triggerPrice };
    // FINISHED is no proof of a fill, nor of none: it stays open until the order that it placed has been read, or
    // has been forgotten for having no fill.
    const done = orderId ? client.nonce() - time > UNFILLED_KEPT_MS : DEAD_STOP_STATUSES.includes(stop.algoStatus);
    return { venueId: stop.algoId, done, time, fills: [], stopPrice: stop.triggerPrice };
  }

  return {
    async obstacle(market) {
      return (await mode(market)).dualSidePosition
        ? 'The Binance futures account is in hedge mode. Switch its position mode to one-way.'
        : null;
    },

    accountId: async (market) => (await balances(market))[0]?.accountAlias || null,

    async marginTiers({ id: symbol }) {
      const { brackets } = bracketsSchema.parse(await client.fapiPrivateGetLeverageBracket({ symbol }));
      return brackets.map((tier) => ({ cap: tier.notionalCap, rate: tier.maintMarginRatio, deduction: tier.cum }));
    },

    async setLeverage({ id: symbol }, leverage) {
      await client.fapiPrivatePostLeverage({ symbol, leverage });
    },

    async place(market, { clientId, side, quantity, stopPrice, reduceOnly }) {
      const order = { symbol: market.id, side: side.toUpperCase(), quantity, reduceOnly };
      if (stopPrice === null) {
        const request = { ...order, type: 'MARKET', newClientOrderId: clientId, newOrderRespType: 'RESULT' };
        acknowledgement.parse(await client.fapiPrivatePostOrder(request));
      } else {
        const stop = { algoType: 'CONDITIONAL', type: 'STOP_MARKET', triggerPrice: stopPrice, clientAlgoId: clientId };
        stopSchema.pick({ algoId: true }).parse(await client.fapiPrivatePostAlgoOrder({ ...order, ...stop }));
      }
    },

    lookup: (market, order) => (order.kind === 'stop' ? lookupStop(market, order) : lookupOrder(market, naming(order))),

    async cancel(market, order) {
      const request =
        order.kind === 'stop'
          ? client.fapiPrivateDeleteAlgoOrder(namingStop(order))
          : client.fapiPrivateDeleteOrder({ symbol: market.id, ...naming(order) });
      const stop = cancellationSchema.safeParse(await unlessCode([CANCEL_REFUSED, NO_SUCH_ORDER], request)).data;
      if (stop) cancelled.set(order, { venueId: stop.algoId, done: true, time: client.nonce(), fills: [] });
    },

    async openOrders(market) {
      const [orders, stops] = await Promise.all([
        client.fapiPrivateGetOpenOrders({ symbol: market.id }),
        openStops(market),
      ]);
      return [...openOrdersSchema.parse(orders), ...stops.map(restingOf)];
    },

    async holding(market) {
      const own = (await positions(market)).filter(({ symbol }) => symbol === market.id);
      return toDecimal(own.reduce((sum, position) => sum.plus(position.positionAmt), dec(0)));
    },

    async freeQuote(market) {
      return (await balances(market)).find(({ asset }) => asset === market.settleId)?.availableBalance ?? '0';
    },

    async funding(market, from) {
      const rows = (await income({ symbol: String(market.id), from })).filter(({ symbol }) => symbol === market.id);
      return rows.map((row) => ({ id: row.tranId, time: row.time, amount: row.income }));
    },

    fills({ id: symbol }, from, to) {
      const read = halving(PAGE_SIZE, async (startTime, endTime) =>
        fillsSchema.parse(await client.fapiPrivateGetUserTrades({ symbol, startTime, endTime, limit: PAGE_SIZE })),
      );
      return inWindows(from, to, 7 * DAY_MS, read);
    },

    keyRights: (market) => keyRightsOf(client, market),
  };
}
