import type { MarketInterface as Market, okx } from 'ccxt';
import type * as z from 'zod';
import { type Decimal, dec, toDecimal } from '../../../domain/decimal.js';
import type { OrderRef } from '../../../domain/orders/order.js';
import { HOUR_MS } from '../../../domain/time.js';
import { contractSize } from '../instrument.js';
import { everyRow, instType, okxReads } from './okx-reads.js';
import {
  acknowledgement,
  type Config,
  fillRow,
  type Order,
  onlyRow,
  orderRow,
  rowsOf,
  type Stop,
  stopRow,
  tickerRow,
  tierRow,
} from './okx-replies.js';
import { coinsFor, type Execution, type Fill, type Resting, unlessCode, type Venue } from './venue.js';

const NO_SUCH_ORDER = '51603';
const ALREADY_GONE = ['51400', '51401', '51402', '51410', NO_SUCH_ORDER];
const FINAL_STATES = ['filled', 'canceled', 'mmp_canceled'];
const WAITING_STOP_STATES = ['live', 'pause', 'partially_effective'];
/** How long OKX keeps an order that was cancelled with no fill. */
const UNFILLED_KEPT_MS = 2 * HOUR_MS;
const AT_MARKET = '-1';
const ACCOUNT_MODE = { spot: '1', futures: '2', multiCurrency: '3', portfolio: '4' };

const inBase = (market: Market, size: Decimal): Decimal => toDecimal(dec(size).times(contractSize(market)));
const isOn =
  (market: Market) =>
  (row: { instId: string }): boolean =>
    row.instId === market.id;
const naming = ({ clientId, venueId }: OrderRef): object => (venueId ? { ordId: venueId } : { clOrdId: clientId });
const namingStop = ({ clientId, venueId }: OrderRef): object =>
  venueId ? { algoId: venueId } : { algoClOrdId: clientId };

/** A `trigger` order does not say which way it waits, so its trigger is given whichever it is. */
const triggerOf = (stop: Stop): Decimal | undefined => (stop.ordType === 'trigger' ? stop.triggerPx : stop.slTriggerPx);

function restingOrder(market: Market, { clOrdId, ordId, ordType, side, sz }: Order): Resting {
  const kind = ordType === 'market' ? 'market' : 'limit';
  return { clientId: clOrdId || ordId, venueId: ordId, kind, side, quantity: inBase(market, sz), stopPrice: null };
}

function restingStop(market: Market, stop: Stop): Resting {
  const trigger = triggerOf(stop);
  const size = market.spot && stop.tgtCcy === 'quote_ccy' ? coinsFor(stop.sz, trigger) : inBase(market, stop.sz);
  return {
    clientId: stop.algoClOrdId || stop.algoId,
    venueId: stop.algoId,
    kind: 'stop',
    side: stop.side,
    quantity: stop.closeFraction ? null : size,
    // A stop on isolated margin protects another position than Tribunal's.
    stopPrice: (stop.tdMode !== 'isolated' && trigger) || null,
  };
}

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

/** Spot, and swaps on cross margin. Stops are algo orders, each of which places ordinary orders when it triggers. */
export function okxVenue(client: okx): Venue {
  const reads = okxReads(client);
  let lastConfig: Config | undefined;

  async function readConfig(market: Market): Promise<Config> {
    lastConfig = await reads.config(market);
    return lastConfig;
  }

  async function tradeMode(market: Market): Promise<string> {
    if (!market.spot) return 'cross';
    const { acctLv } = lastConfig ?? (await readConfig(market));
    return acctLv === ACCOUNT_MODE.spot || acctLv === ACCOUNT_MODE.futures ? 'cash' : 'cross';
  }

  async function findOrder(market: Market, which: object): Promise<Order | undefined> {
    const reply = await unlessCode([NO_SUCH_ORDER], client.privateGetTradeOrder({ instId: market.id, ...which }));
    return reply === null ? undefined : rowsOf(orderRow, reply)[0];
  }

  async function findStop(market: Market, order: OrderRef): Promise<Stop | undefined> {
    const isAsked = (stop: Stop) =>
      order.venueId ? stop.algoId === order.venueId : stop.algoClOrdId === order.clientId;
    const listed = (await reads.likelyStops(market)).find(isAsked);
    if (listed) return listed;
    const reply = await unlessCode([NO_SUCH_ORDER], client.privateGetTradeOrderAlgo(namingStop(order)));
    return reply === null ? undefined : rowsOf(stopRow, reply)[0];
  }

  async function lookupStop(market: Market, order: OrderRef): Promise<Execution | null> {
    const stop = await findStop(market, order);
    if (!stop) return null;
    const placed = stop.ordIdList.filter(Boolean);
    const orders = await Promise.all(placed.map((ordId) => findOrder(market, { ordId })));
    const fills = orders.flatMap((order) => (order ? fillsOf(market, order) : []));
    const changedAt = Math.max(stop.cTime, stop.uTime, stop.triggerTime);
    // An order that cannot be read is still to be listed, or has been forgotten for having no fill.
    const forgotten = client.nonce() - changedAt >= UNFILLED_KEPT_MS;
    const ended =
      !WAITING_STOP_STATES.includes(stop.state) && (stop.state !== 'effective' || placed.length > 0 || forgotten);
    return {
      venueId: placed[0] ?? stop.algoId,
      done: ended && orders.every((order) => (order ? FINAL_STATES.includes(order.state) : forgotten)),
      time: fills.at(-1)?.time ?? changedAt,
      fills,
      stopPrice: triggerOf(stop),
      quantity: restingStop(market, stop).quantity ?? undefined,
    };
  }

  async function balance(market: Market, ccy: string | undefined): Promise<{ cashBal: Decimal; availBal: Decimal }> {
    const details = await reads.balances(market);
    return details.find((detail) => detail.ccy === ccy) ?? { cashBal: '0', availBal: '0' };
  }

  return {
    obstacle: async (market) => obstacleIn(await readConfig(market), market),

    accountId: async (market) => (await readConfig(market)).uid || null,

    async marginTiers(market) {
      const query = { instType: 'SWAP', tdMode: 'cross', instFamily: `${market.baseId}-${market.quoteId}` };
      const [tiers, ticker] = await Promise.all([
        client.publicGetPublicPositionTiers(query),
        client.publicGetMarketTicker({ instId: market.id }),
      ]);
      // OKX counts its tiers in contracts.
      const price = Number(onlyRow(tickerRow, ticker).last);
      return rowsOf(tierRow, tiers).map(({ maxSz, mmr }) => ({
        cap: Number(inBase(market, maxSz)) * price,
        rate: Number(mmr),
        deduction: 0,
      }));
    },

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
      const stop = { ordType: 'conditional', algoClOrdId: clientId, slTriggerPx: stopPrice, slOrdPx: AT_MARKET };
      const reply = await (stopPrice === null
        ? client.privatePostTradeOrder({ ...order, ordType: 'market', ...spotTerms })
        : client.privatePostTradeOrderAlgo({ ...order, ...stop }));
      onlyRow(acknowledgement, reply);
    },

    async amend({ id: instId }, stop) {
      const terms = { newSlTriggerPx: stop.stopPrice, newSlOrdPx: AT_MARKET, cxlOnFail: false };
      onlyRow(acknowledgement, await client.privatePostTradeAmendAlgos({ instId, ...namingStop(stop), ...terms }));
    },

    async lookup(market, asked) {
      if (asked.kind === 'stop') return lookupStop(market, asked);
      const order = await findOrder(market, naming(asked));
      if (!order) return null;
      const done = FINAL_STATES.includes(order.state);
      return { venueId: order.ordId, done, time: order.uTime, fills: fillsOf(market, order) };
    },

    async cancel({ id: instId }, order) {
      const request =
        order.kind === 'stop'
          ? client.privatePostTradeCancelAlgos([{ instId, ...namingStop(order) }])
          : client.privatePostTradeCancelOrder({ instId, ...naming(order) });
      await unlessCode(ALREADY_GONE, request);
    },

    async openOrders(market) {
      const { orders, stops } = await reads.resting(market);
      return [
        ...orders.filter(isOn(market)).map((order) => restingOrder(market, order)),
        ...stops.filter(isOn(market)).map((stop) => restingStop(market, stop)),
      ];
    },

    async holding(market) {
      if (market.spot) return (await balance(market, market.baseId)).cashBal;
      // A position on isolated margin is a separate one, which none of Tribunal's orders can touch.
      const contracts = (await reads.positions(market))
        .filter(isOn(market))
        .filter(({ mgnMode }) => mgnMode === 'cross')
        .reduce((sum, { pos, posSide }) => (posSide === 'short' ? sum.minus(pos) : sum.plus(pos)), dec(0));
      return inBase(market, toDecimal(contracts));
    },

    freeQuote: async (market) => (await balance(market, market.quoteId)).availBal,

    async funding(market, from) {
      return (await reads.fundingBills({ symbol: String(market.id), from }))
        .filter(isOn(market))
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

    async keyRights(market) {
      const { perm, ip } = await readConfig(market);
      const rights = perm.split(',');
      return { trade: rights.includes('trade'), withdraw: rights.includes('withdraw'), boundToIp: ip !== '' };
    },
  };
}
