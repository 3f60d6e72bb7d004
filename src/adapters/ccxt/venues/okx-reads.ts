import type { MarketInterface as Market, okx } from 'ccxt';
import type * as z from 'zod';
import { sharedRead, soleOf } from '../pacing/shared-read.js';
import { balanceRow, billRow, configRow, onlyRow, orderRow, positionRow, rowsOf, stopRow } from './okx-replies.js';
import { allPages } from './paging.js';
import { earliestOf, type FundingAsk } from './venue.js';

const PAGE_SIZE = 100;
const STOP_LISTS = ['conditional,oco', 'trigger', 'move_order_stop'];
/** These keep a route within what ordinary requests may use of 10, and of 5, requests in two seconds. */
const SPACING_MS = 300;
const SLOW_SPACING_MS = 700;

export const instType = (market: Market): string => (market.spot ? 'SPOT' : 'SWAP');

export function everyRow<T>(
  row: z.ZodType<T>,
  cursor: keyof T,
  read: (page: object) => Promise<unknown>,
): Promise<T[]> {
  return allPages(async (page) => {
    const rows = rowsOf(row, await read({ limit: PAGE_SIZE, ...page }));
    return { rows, next: rows.length < PAGE_SIZE ? null : { after: rows.at(-1)?.[cursor] } };
  });
}

function scopeOf(markets: Market[]): object {
  const sole = soleOf(markets);
  return sole ? { instId: sole.id } : { instType: instType(markets[0] as Market) };
}

/** The reads that OKX limits for the whole account, and that symbols therefore share. Rows may be of any symbol. */
export function okxReads(client: okx) {
  const pendingStops = (query: object) =>
    everyRow(stopRow, 'algoId', (page) => client.privateGetTradeOrdersAlgoPending({ ...query, ...page }));

  return {
    config: sharedRead(SLOW_SPACING_MS, async () => onlyRow(configRow, await client.privateGetAccountConfig())),

    balances: sharedRead(SPACING_MS, async () => onlyRow(balanceRow, await client.privateGetAccountBalance()).details),

    positions: sharedRead(SPACING_MS, async (markets: Market[]) =>
      rowsOf(positionRow, await client.privateGetAccountPositions(scopeOf(markets))),
    ),

    resting: sharedRead(2 * SPACING_MS, async (markets: Market[]) => {
      const scope = scopeOf(markets);
      const [orders, ...stops] = await Promise.all([
        everyRow(orderRow, 'ordId', (page) => client.privateGetTradeOrdersPending({ ...scope, ...page })),
        ...STOP_LISTS.map((ordType) => pendingStops({ ...scope, ordType })),
      ]);
      return { orders, stops: stops.flat() };
    }),

    /** The stops that were just cancelled and those that rest: most of what many symbols look up at once. */
    likelyStops: sharedRead(SPACING_MS, async (markets: Market[]) => {
      if (soleOf(markets)) return [];
      const query = { ...scopeOf(markets), ordType: 'conditional' };
      const cancelled = async () =>
        rowsOf(stopRow, await client.privateGetTradeOrdersAlgoHistory({ ...query, state: 'canceled' }));
      // A stop that is in neither list is asked for by its id, so a list that fails loses nothing.
      const lists = await Promise.allSettled([cancelled(), pendingStops(query)]);
      return lists.flatMap((list) => (list.status === 'fulfilled' ? list.value : []));
    }),

    fundingBills: sharedRead(SLOW_SPACING_MS, (asks: FundingAsk[]) => {
      const sole = soleOf(asks);
      const query = { instType: 'SWAP', ...(sole && { instId: sole.symbol }), type: '8', begin: earliestOf(asks) - 1 };
      return everyRow(billRow, 'billId', (page) => client.privateGetAccountBillsArchive({ ...query, ...page }));
    }),
  };
}
