import type { bybit, MarketInterface as Market } from 'ccxt';
import type * as z from 'zod';
import { type Decimal, dec, toDecimal } from '../../../domain/decimal.js';
import type { OrderRequest, OrderSide } from '../../../domain/orders/order.js';
import { DAY_MS } from '../../../domain/time.js';
import { WithheldError } from '../trading/rejections.js';
import {
  acknowledgement,
  type coinRow,
  executionRow,
  keyResult,
  orderRow,
  pageOf,
  positionRow,
  resultOf,
  settlementRow,
  tickerResult,
  walletResult,
} from './bybit-replies.js';
import { allPages, inWindows } from './paging.js';
import { addsUpTo, type Fill, unlessCode, type Venue } from './venue.js';

const PAGE_SIZE = 50;
const LONGEST_SPAN_MS = 7 * DAY_MS;
const LEVERAGE_UNCHANGED = '110043';
const ALREADY_GONE = ['110001', '110008', '110010', '170139', '170142', '170143', '170190', '170213'];
const FINAL_STATUSES = ['Filled', 'Cancelled', 'PartiallyFilledCanceled', 'Rejected', 'Deactivated'];
const TRIGGER_DIRECTION = { buy: 1, sell: 2 };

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
      .filter(({ execType }) => execType !== 'Funding')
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

  async function positions(market: Market): Promise<z.infer<typeof positionRow>[]> {
    return pageOf(positionRow, await client.privateGetV5PositionList(on(market))).list;
  }

  async function wallet(coin: string | undefined): Promise<z.infer<typeof coinRow> | undefined> {
    const reply = await client.privateGetV5AccountWalletBalance({ accountType: 'UNIFIED', coin });
    return resultOf(walletResult, reply).list[0].coin.find((row) => row.coin === coin);
  }

  /** Spot takes no trigger direction: a stop that the price has already passed would wait for it to come back. */
  async function withholdIfPassed(market: Market, stopPrice: Decimal): Promise<void> {
    const [{ lastPrice }] = resultOf(tickerResult, await client.publicGetV5MarketTickers(on(market))).list;
    if (dec(lastPrice).lte(stopPrice)) {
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

    async setLeverage(market, leverage) {
      const both = { buyLeverage: String(leverage), sellLeverage: String(leverage) };
      await unlessCode([LEVERAGE_UNCHANGED], client.privatePostV5PositionSetLeverage({ ...on(market), ...both }));
    },

    async place(market, order) {
      if (market.spot && order.stopPrice !== null) await withholdIfPassed(market, order.stopPrice);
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

    async lookup(market, { clientId }) {
      const query = { ...on(market), orderLinkId: clientId };
      const match = (reply: unknown) => pageOf(orderRow, reply).list.find((row) => row.orderLinkId === clientId);
      // The first list forgets finished orders when Bybit restarts, and the second lags.
      const order =
        match(await client.privateGetV5OrderRealtime(query)) ?? match(await client.privateGetV5OrderHistory(query));
      if (!order) return null;
      const { orderId, orderStatus, cumExecQty, updatedTime } = order;
      const fills = cumExecQty === '0' ? [] : await executions(market, { orderId, startTime: updatedTime - DAY_MS });
      const done = FINAL_STATUSES.includes(orderStatus) && addsUpTo(fills, cumExecQty);
      return { venueId: orderId, done, time: updatedTime, fills };
    },

    async cancel(market, { clientId, kind }) {
      const list = market.spot && kind === 'stop' ? { orderFilter: 'tpslOrder' } : {};
      await unlessCode(
        ALREADY_GONE,
        client.privatePostV5OrderCancel({ ...on(market), orderLinkId: clientId, ...list }),
      );
    },

    async openOrders(market) {
      const orders = await everyRow(orderRow, (page) => client.privateGetV5OrderRealtime({ ...on(market), ...page }));
      return orders.map(({ orderLinkId, orderId, orderStatus, orderType }) => ({
        clientId: orderLinkId || orderId,
        kind: orderStatus === 'Untriggered' ? 'stop' : orderType === 'Market' ? 'market' : 'limit',
      }));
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
      if (client.options.enableDemoTrading) return null;
      const { readOnly, ips, permissions } = resultOf(keyResult, await client.privateGetV5UserQueryApi());
      const granted = Object.values(permissions).flat();
      const needed = market.spot ? ['SpotTrade'] : ['Order', 'DerivativesTrade'];
      return {
        trade: readOnly === 0 && needed.some((right) => granted.includes(right)),
        withdraw: granted.includes('Withdraw'),
        boundToIp: ips.some((ip) => ip !== '*'),
      };
    },
  };
}
