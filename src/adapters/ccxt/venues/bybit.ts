import type { bybit, MarketInterface as Market } from 'ccxt';
import type * as z from 'zod';
import { type Decimal, dec, toDecimal } from '../../../domain/decimal.js';
import type { OrderRef, OrderRequest, OrderSide } from '../../../domain/orders/order.js';
import { DAY_MS, MINUTE_MS } from '../../../domain/time.js';
import { WithheldError } from '../trading/rejections.js';
import { restingOf, spotListOf, TRIGGER_DIRECTION, triggerOf } from './bybit-orders.js';
import {
  acknowledgement,
  type coinRow,
  executionRow,
  keyResult,
  type Order,
  orderRow,
  pageOf,
  positionRow,
  resultOf,
  settlementRow,
  tickerResult,
  tierRow,
  walletResult,
} from './bybit-replies.js';
import { allPages, inWindows } from './paging.js';
import { addsUpTo, type Execution, type Fill, unlessCode, type Venue } from './venue.js';

const PAGE_SIZE = 50;
const LONGEST_SPAN_MS = 7 * DAY_MS;
const LEVERAGE_UNCHANGED = '110043';
const ALREADY_GONE = ['110001', '110008', '110010', '170139', '170142', '170143', '170190', '170213'];
const FINAL_STATUSES = ['Filled', 'Cancelled', 'PartiallyFilledCanceled', 'Rejected', 'Deactivated'];
/** How far back the fills of an order that is no longer listed are looked for. */
const SEARCHED_MS = 13 * LONGEST_SPAN_MS;

const naming = ({ clientId, venueId }: OrderRef): object =>
  venueId ? { orderId: venueId } : { orderLinkId: clientId };

function on(market: Market): { category: string; symbol: string | undefined } {
  return { category: market.spot ? 'spot' : 'linear', symbol: market.id };
}

/** For a fill that names none. On spot a taker pays in the coin received. */
function usualFeeCoin(market: Market, side: OrderSide): string {
  return String(market.spot && side === 'buy' ? market.baseId : market.quoteId);
}

function everyRow<T>(row: z.ZodType<T>, read: (page: object) => Promise<unknown>): Promise<T[]> {
  return allPages(async (page) => {
    const { list, nextPageCursor } = pageOf(row, await read({ limit: PAGE_SIZE, ...page }));
    return { rows: list, next: nextPageCursor && list.length === PAGE_SIZE ? { cursor: nextPageCursor } : null };
  });
}

/** The unified trading account. A stop keeps its id when it triggers. */
export function bybitVenue(client: bybit): Venue {
  async function executions(market: Market, query: object): Promise<Fill[]> {
    const rows = await everyRow(executionRow, (page) =>
      client.privateGetV5ExecutionList({ ...on(market), ...query, ...page }),
    );
    return rows
      .filter((row) => row !== null)
      .reverse()
      .map((row) => ({
        venueId: row.orderId,
        time: row.execTime,
        side: row.side,
        quantity: row.execQty,
        price: row.execPrice,
        fee: { coin: row.feeCurrency || usualFeeCoin(market, row.side), amount: row.execFee },
      }));
  }

  async function findOrder(market: Market, asked: OrderRef): Promise<Order | undefined> {
    const query = { ...on(market), ...naming(asked) };
    const isAsked = (row: Order) =>
      asked.venueId ? row.orderId === asked.venueId : row.orderLinkId === asked.clientId;
    const match = (reply: unknown) => pageOf(orderRow, reply).list.find(isAsked);
    // The first list forgets finished orders when Bybit restarts, and the second lags.
    return match(await client.privateGetV5OrderRealtime(query)) ?? match(await client.privateGetV5OrderHistory(query));
  }

  /**
   * The history of orders answers for one week, and a stop may have been placed long before it filled. So an older order
   * is known by its fills, which are filed under their own time.
   */
  async function lookupByFills(market: Market, asked: OrderRef): Promise<Execution | null> {
    const now = client.nonce();
    const age = now - (asked.claimedAt ?? 0);
    if (age < DAY_MS) return null;
    const fills = await inWindows(
      now - Math.min(age + DAY_MS, SEARCHED_MS) + 1,
      now,
      LONGEST_SPAN_MS,
      (startTime, endTime) => executions(market, { ...naming(asked), startTime, endTime }),
    );
    const last = fills.at(-1);
    // Fresh fills may belong to an order that is still to be listed.
    return last ? { venueId: last.venueId, done: now - last.time > MINUTE_MS, time: last.time, fills } : null;
  }

  async function spotList(market: Market, order: OrderRef): Promise<string> {
    if (!order.venueId) return order.kind === 'stop' ? 'tpslOrder' : 'Order';
    const found = await findOrder(market, order);
    return found ? spotListOf(found) : 'Order';
  }

  /** The demo service does not describe keys. */
  async function key(): Promise<z.infer<typeof keyResult> | null> {
    return client.options.enableDemoTrading ? null : resultOf(keyResult, await client.privateGetV5UserQueryApi());
  }

  async function positions(market: Market): Promise<z.infer<typeof positionRow>[]> {
    return pageOf(positionRow, await client.privateGetV5PositionList(on(market))).list;
  }

  async function wallet(coin: string | undefined): Promise<z.infer<typeof coinRow> | undefined> {
    const reply = await client.privateGetV5AccountWalletBalance({ accountType: 'UNIFIED', coin });
    return resultOf(walletResult, reply).list[0].coin.find((row) => row.coin === coin);
  }

  /** Spot takes no trigger direction: a stop that the price has already passed would wait for it to come back. */
  async function withholdIfPassed(market: Market, stopPrice: Decimal | null): Promise<void> {
    if (!market.spot || stopPrice === null) return;
    // Without a price the stop goes out unchecked, which is safer than none.
    const lastPrice = await client
      .publicGetV5MarketTickers(on(market))
      .then((reply: unknown) => resultOf(tickerResult, reply).list[0].lastPrice)
      .catch(() => undefined);
    if (lastPrice && dec(lastPrice).lte(stopPrice)) {
      throw new WithheldError('would_trigger', `The price, ${lastPrice}, is already past the stop at ${stopPrice}.`);
    }
  }

  function termsOf(market: Market, { side, stopPrice, reduceOnly }: OrderRequest): object {
    if (market.spot) {
      // Unless told otherwise, Bybit reads a spot buy's size as quote currency.
      const terms = { marketUnit: 'baseCoin', isLeverage: 0 };
      return stopPrice === null ? terms : { ...terms, orderFilter: 'tpslOrder', triggerPrice: stopPrice };
    }
    const terms = { positionIdx: 0, reduceOnly };
    const trigger = { triggerPrice: stopPrice, triggerDirection: TRIGGER_DIRECTION[side], triggerBy: 'LastPrice' };
    return stopPrice === null ? terms : { ...terms, ...trigger, closeOnTrigger: true };
  }

  return {
    async obstacle(market) {
      const hedged = !market.spot && (await positions(market)).some(({ positionIdx }) => positionIdx !== 0);
      return hedged ? `${market.id} is in hedge mode on the Bybit account. Switch its position mode to one-way.` : null;
    },

    accountId: async () => (await key())?.userID || null,

    async marginTiers(market) {
      return pageOf(tierRow, await client.publicGetV5MarketRiskLimit(on(market))).list.map((tier) => {
        // Bybit has given these rates both as fractions and in percent. The initial margin is one over the leverage.
        const scale = tier.initialMargin * Number(tier.maxLeverage) > 10 ? 100 : 1;
        const deduction = Number(tier.mmDeduction);
        return { cap: Number(tier.riskLimitValue), rate: tier.maintenanceMargin / scale, deduction };
      });
    },

    async setLeverage(market, leverage) {
      const both = { buyLeverage: String(leverage), sellLeverage: String(leverage) };
      await unlessCode([LEVERAGE_UNCHANGED], client.privatePostV5PositionSetLeverage({ ...on(market), ...both }));
    },

    async place(market, order) {
      await withholdIfPassed(market, order.stopPrice);
      const reply = await client.privatePostV5OrderCreate({
        ...on(market),
        side: order.side === 'buy' ? 'Buy' : 'Sell',
        orderType: 'Market',
        qty: order.quantity,
        orderLinkId: order.clientId,
        ...termsOf(market, order),
      });
      resultOf(acknowledgement, reply);
    },

    async amend(market, stop) {
      await withholdIfPassed(market, stop.stopPrice);
      const request = { ...on(market), ...naming(stop), triggerPrice: stop.stopPrice };
      resultOf(acknowledgement, await client.privatePostV5OrderAmend(request));
    },

    async lookup(market, asked) {
      const order = await findOrder(market, asked);
      if (!order) return lookupByFills(market, asked);
      const { orderId, orderStatus, cumExecQty, updatedTime } = order;
      const fills = cumExecQty === '0' ? [] : await executions(market, { orderId, startTime: updatedTime - DAY_MS });
      const done = FINAL_STATUSES.includes(orderStatus) && addsUpTo(fills, cumExecQty);
      return { venueId: orderId, done, time: updatedTime, fills, stopPrice: triggerOf(order), quantity: order.qty };
    },

    async cancel(market, order) {
      const list = market.spot ? { orderFilter: await spotList(market, order) } : {};
      await unlessCode(ALREADY_GONE, client.privatePostV5OrderCancel({ ...on(market), ...naming(order), ...list }));
    },

    async openOrders(market) {
      const orders = await everyRow(orderRow, (page) => client.privateGetV5OrderRealtime({ ...on(market), ...page }));
      return orders.map(restingOf);
    },

    async holding(market) {
      if (market.spot) {
        const coin = await wallet(market.baseId);
        return coin ? toDecimal(dec(coin.walletBalance).minus(coin.spotBorrow)) : '0';
      }
      const rows = await positions(market);
      return toDecimal(
        rows.reduce((sum, { side, size }) => (side === 'Sell' ? sum.minus(size) : sum.plus(size)), dec(0)),
      );
    },

    async freeQuote(market) {
      const coin = await wallet(market.quoteId);
      if (!coin) return '0';
      const held = [coin.locked, coin.spotBorrow, coin.bonus, coin.totalOrderIM, coin.totalPositionIM];
      return toDecimal(held.reduce((free, part) => free.minus(part), dec(coin.walletBalance)));
    },

    async funding(market, from, to) {
      const query = { accountType: 'UNIFIED', category: 'linear', baseCoin: market.baseId, type: 'SETTLEMENT' };
      const rows = await inWindows(from, to, LONGEST_SPAN_MS, (startTime, endTime) =>
        everyRow(settlementRow, (page) =>
          client.privateGetV5AccountTransactionLog({ ...query, startTime, endTime, ...page }),
        ),
      );
      return rows
        .filter(({ symbol }) => symbol === market.id)
        .map(({ id, transactionTime, funding }) => ({ id, time: transactionTime, amount: funding }));
    },

    fills: (market, from, to) =>
      inWindows(from, to, LONGEST_SPAN_MS, (startTime, endTime) => executions(market, { startTime, endTime })),

    async keyRights(market) {
      const described = await key();
      if (!described) return null;
      const { readOnly, ips, permissions } = described;
      // `DerivativesTrade` is no proof that a key may trade perpetuals.
      const granted = market.spot
        ? permissions.Spot?.includes('SpotTrade')
        : permissions.ContractTrade?.includes('Order');
      return {
        trade: readOnly === 0 && granted === true,
        withdraw: Object.values(permissions).flat().includes('Withdraw'),
        boundToIp: ips.some((ip) => ip !== '*'),
      };
    },
  };
}
