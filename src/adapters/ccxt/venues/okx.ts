import type { MarketInterface as Market, okx } from 'ccxt';
import type * as z from 'zod';
import { type Decimal, dec, toDecimal } from '../../../domain/decimal.js';
import { contractSize } from '../instrument.js';
import {
  acknowledgement,
  balanceRow,
  billRow,
  type Config,
  configRow,
  fillRow,
  type Order,
  onlyRow,
  orderRow,
  positionRow,
  rowsOf,
  stopRow,
} from './okx-replies.js';
import { allPages } from './paging.js';
import { type Execution, type Fill, unlessCode, type Venue } from './venue.js';

const PAGE_SIZE = 100;
const NO_SUCH_ORDER = '51603';
const ALREADY_GONE = ['51400', '51401', '51402', '51410', NO_SUCH_ORDER];
const FINAL_STATES = ['filled', 'canceled', 'mmp_canceled'];
const WAITING_STOP_STATES = ['live', 'pause', 'partially_effective'];
const STOP_LISTS = ['conditional,oco', 'trigger', 'move_order_stop'];
const ACCOUNT_MODE = { spot: '1', futures: '2', multiCurrency: '3', portfolio: '4' };

const inBase = (market: Market, size: Decimal): Decimal => toDecimal(dec(size).times(contractSize(market)));
const instType = (market: Market): string => (market.spot ? 'SPOT' : 'SWAP');

function obstacleIn({ acctLv, posMode, autoLoan, enableSpotBorrow }: Config, market: Market): string | null {
  if (market.spot) {
    const borrows = acctLv === ACCOUNT_MODE.spot ? enableSpotBorrow : acctLv !== ACCOUNT_MODE.futures && autoLoan;
    return borrows ? 'The OKX account borrows automatically, so a stop could open a short. Turn borrowing off.' : null;
  }
  // Portfolio margin ignores reduce-only.
  if (acctLv === ACCOUNT_MODE.spot || acctLv === ACCOUNT_MODE.portfolio) {
    return 'Perpetuals need the OKX account in Futures or Multi-currency margin mode. Change its account mode.';
  }
  return posMode === 'net_mode' ? null : 'The OKX account is in hedge mode. Switch its position mode to one-way.';
}

function fillOf(market: Market, row: Omit<z.infer<typeof fillRow>, 'billId'>): Fill {
  const fee = { coin: row.feeCcy, amount: toDecimal(dec(0).minus(row.fee)) };
  return {
    venueId: row.ordId,
    time: row.ts,
    side: row.side,
    quantity: inBase(market, row.fillSz),
    price: row.fillPx,
    fee,
  };
}

/** An order carries its own total and fee, which stand for its fills. */
function fillsOf(market: Market, order: Order): Fill[] {
  const total = { ...order, fillSz: order.accFillSz, fillPx: order.avgPx, ts: order.uTime };
  return order.accFillSz === '0' ? [] : [fillOf(market, total)];
}

function everyRow<T>(row: z.ZodType<T>, cursor: keyof T, read: (page: object) => Promise<unknown>): Promise<T[]> {
  return allPages(async (page) => {
    const rows = rowsOf(row, await read({ limit: PAGE_SIZE, ...page }));
    return { rows, next: rows.length < PAGE_SIZE ? null : { after: rows.at(-1)?.[cursor] } };
  });
}

/** Spot, and swaps on cross margin. Stops are algo orders, each of which places ordinary orders when it triggers. */
export function okxVenue(client: okx): Venue {
  let lastConfig: Config | undefined;

  async function readConfig(): Promise<Config> {
    lastConfig = onlyRow(configRow, await client.privateGetAccountConfig());
    return lastConfig;
  }

  async function tradeMode(market: Market): Promise<string> {
    if (!market.spot) return 'cross';
    const { acctLv } = lastConfig ?? (await readConfig());
    return acctLv === ACCOUNT_MODE.spot || acctLv === ACCOUNT_MODE.futures ? 'cash' : 'cross';
  }

  async function findOrder(market: Market, which: object): Promise<Order | undefined> {
    const reply = await unlessCode([NO_SUCH_ORDER], client.privateGetTradeOrder({ instId: market.id, ...which }));
    return reply === null ? undefined : rowsOf(orderRow, reply)[0];
  }

  async function lookupStop(market: Market, algoClOrdId: string): Promise<Execution | null> {
    const reply = await unlessCode([NO_SUCH_ORDER], client.privateGetTradeOrderAlgo({ algoClOrdId }));
    const stop = reply === null ? undefined : rowsOf(stopRow, reply)[0];
    if (!stop) return null;
    const orders = await Promise.all(stop.ordIdList.map((ordId) => findOrder(market, { ordId })));
    const fills = orders.flatMap((order) => (order ? fillsOf(market, order) : []));
    const ended = !WAITING_STOP_STATES.includes(stop.state) && (stop.state !== 'effective' || orders.length > 0);
    return {
      venueId: stop.ordIdList[0] ?? stop.algoId,
      done: ended && orders.every((order) => order && FINAL_STATES.includes(order.state)),
      time: fills.at(-1)?.time ?? stop.uTime ?? stop.cTime,
      fills,
    };
  }

  async function balance(ccy: string | undefined): Promise<{ cashBal: Decimal; availBal: Decimal }> {
    const { details } = onlyRow(balanceRow, await client.privateGetAccountBalance({ ccy }));
    return details.find((detail) => detail.ccy === ccy) ?? { cashBal: '0', availBal: '0' };
  }

  return {
    obstacle: async (market) => obstacleIn(await readConfig(), market),

    async setLeverage(market, leverage) {
      await client.privatePostAccountSetLeverage({ instId: market.id, lever: String(leverage), mgnMode: 'cross' });
    },

    async place(market, { clientId, side, quantity, stopPrice, reduceOnly }) {
      const order = {
        instId: market.id,
        tdMode: await tradeMode(market),
        side,
        sz: toDecimal(dec(quantity).div(contractSize(market))),
        clOrdId: clientId,
        ...(market.spot ? {} : { reduceOnly }),
      };
      // Unless told otherwise, OKX reads a spot buy's size as quote currency, and shrinks an order it cannot pay for.
      const spotTerms = market.spot ? { tgtCcy: 'base_ccy', banAmend: true } : {};
      const stop = { ordType: 'conditional', algoClOrdId: clientId, slTriggerPx: stopPrice, slOrdPx: '-1' };
      const reply = await (stopPrice === null
        ? client.privatePostTradeOrder({ ...order, ordType: 'market', ...spotTerms })
        : client.privatePostTradeOrderAlgo({ ...order, ...stop }));
      onlyRow(acknowledgement, reply);
    },

    async lookup(market, { clientId, kind }) {
      if (kind === 'stop') return lookupStop(market, clientId);
      const order = await findOrder(market, { clOrdId: clientId });
      if (!order) return null;
      const done = FINAL_STATES.includes(order.state);
      return { venueId: order.ordId, done, time: order.uTime, fills: fillsOf(market, order) };
    },

    async cancel({ id: instId }, { clientId, kind }) {
      const request =
        kind === 'stop'
          ? client.privatePostTradeCancelAlgos([{ instId, algoClOrdId: clientId }])
          : client.privatePostTradeCancelOrder({ instId, clOrdId: clientId });
      await unlessCode(ALREADY_GONE, request);
    },

    async openOrders({ id: instId }) {
      const [orders, ...stops] = await Promise.all([
        everyRow(orderRow, 'ordId', (page) => client.privateGetTradeOrdersPending({ instId, ...page })),
        ...STOP_LISTS.map((ordType) =>
          everyRow(stopRow, 'algoId', (page) => client.privateGetTradeOrdersAlgoPending({ instId, ordType, ...page })),
        ),
      ]);
      return [
        ...orders.map(({ clOrdId, ordId, ordType }) => ({
          clientId: clOrdId || ordId,
          kind: ordType === 'market' ? ('market' as const) : ('limit' as const),
        })),
        ...stops.flat().map((stop) => ({ clientId: stop.algoClOrdId || stop.algoId, kind: 'stop' as const })),
      ];
    },

    async holding(market) {
      if (market.spot) return (await balance(market.baseId)).cashBal;
      // A position on isolated margin is a separate one, which none of Tribunal's orders can touch.
      const contracts = rowsOf(positionRow, await client.privateGetAccountPositions({ instId: market.id }))
        .filter(({ mgnMode }) => mgnMode === 'cross')
        .reduce((sum, { pos, posSide }) => (posSide === 'short' ? sum.minus(pos) : sum.plus(pos)), dec(0));
      return inBase(market, toDecimal(contracts));
    },

    freeQuote: async (market) => (await balance(market.quoteId)).availBal,

    async funding(market, from) {
      const query = { instType: 'SWAP', instId: market.id, type: '8', begin: from - 1 };
      const bills = await everyRow(billRow, 'billId', (page) =>
        client.privateGetAccountBillsArchive({ ...query, ...page }),
      );
      return bills
        .filter(({ mgnMode }) => mgnMode === 'cross')
        .map(({ billId, ts, balChg }) => ({ id: billId, time: ts, amount: balChg }));
    },

    async fills(market, from) {
      const query = { instType: instType(market), instId: market.id, begin: from - 1 };
      const rows = await everyRow(fillRow, 'billId', (page) =>
        client.privateGetTradeFillsHistory({ ...query, ...page }),
      );
      return rows.reverse().map((row) => fillOf(market, row));
    },

    async keyRights() {
      const { perm, ip } = await readConfig();
      const rights = perm.split(',');
      return { trade: rights.includes('trade'), withdraw: rights.includes('withdraw'), boundToIp: ip !== '' };
    },
  };
}
