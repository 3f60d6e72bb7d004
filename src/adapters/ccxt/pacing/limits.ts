import { MINUTE_MS } from '../../../domain/time.js';
import type { TradingVenue } from '../source.js';

/** So much may be spent in any window. Requests that name the same limit share it. */
export interface Limit {
  name: string;
  max: number;
  windowMs: number;
  /** The header in which the venue counts what every process has spent. */
  usedHeader?: string;
}

export interface Charge {
  limit: Limit;
  cost: number;
}

/** A request as ccxt names it: its group of endpoints, and the method with the path inside that group. */
export interface Request {
  api: string;
  route: string;
  params: Record<string, unknown>;
}

const BINANCE_SPOT = {
  weight: { name: 'weight', max: 6000, windowMs: MINUTE_MS, usedHeader: 'x-mbx-used-weight-1m' },
  orders: [{ name: 'orders', max: 50, windowMs: 10_000, usedHeader: 'x-mbx-order-count-10s' }],
};
const BINANCE_FUTURES = {
  weight: { ...BINANCE_SPOT.weight, max: 2400 },
  orders: [
    { name: 'orders', max: 300, windowMs: 10_000, usedHeader: 'x-mbx-order-count-10s' },
    { name: 'orders a minute', max: 1200, windowMs: MINUTE_MS, usedHeader: 'x-mbx-order-count-1m' },
  ],
};
const BINANCE_FUTURES_APART: Record<string, Limit> = {
  'GET fundingRate': { name: 'funding rates', max: 500, windowMs: 5 * MINUTE_MS },
  'GET openInterestHist': { name: 'open interest', max: 1000, windowMs: 5 * MINUTE_MS },
};
const BINANCE_PLACING = ['POST order', 'POST order/cancelReplace', 'POST algoOrder'];

/** The routes that Tribunal uses and that weigh more than 1. */
function binanceWeight({ route, params }: Request, isFutures: boolean): number {
  const candles = Number(params.limit ?? 500);
  const weights: Record<string, number> = isFutures
    ? {
        'GET klines': candles < 100 ? 1 : candles < 500 ? 2 : 5,
        'GET depth': 2,
        'GET ticker/bookTicker': 5,
        'GET balance': 5,
        'GET positionRisk': 5,
        'GET userTrades': 5,
        'GET income': 30,
        'GET positionSide/dual': 30,
        'POST order': 0,
        'POST algoOrder': 0,
      }
    : {
        'GET klines': 2,
        'GET depth': 5,
        'GET ticker/24hr': 2,
        'GET ticker/bookTicker': 4,
        'GET exchangeInfo': 20,
        'GET account': 20,
        'GET order': 4,
        'GET openOrders': 6,
        'GET myTrades': params.orderId ? 5 : 20,
      };
  return weights[route] ?? 1;
}

function binanceCharges(request: Request): Charge[] {
  const isFutures = request.api.startsWith('fapi');
  const { weight, orders } = isFutures ? BINANCE_FUTURES : BINANCE_SPOT;
  const apart = BINANCE_FUTURES_APART[request.route];
  const counted = apart ? [apart] : BINANCE_PLACING.includes(request.route) ? orders : [];
  return [{ limit: weight, cost: binanceWeight(request, isFutures) }, ...counted.map((limit) => ({ limit, cost: 1 }))];
}

/** Requests in two seconds, for the routes whose limit is not 20. */
const OKX_LIMITS: Record<string, number> = {
  'GET account/balance': 10,
  'GET account/bills-archive': 5,
  'GET account/config': 5,
  'GET account/positions': 10,
  'GET market/books': 40,
  'GET market/candles': 40,
  'GET public/funding-rate-history': 10,
  'GET public/position-tiers': 10,
  'GET public/time': 10,
  'GET rubik/stat/contracts/open-interest-history': 10,
  'GET rubik/stat/taker-volume-contract': 5,
  'GET trade/fills-history': 10,
  'GET trade/order': 60,
  'GET trade/orders-pending': 60,
  'POST trade/cancel-order': 60,
  'POST trade/order': 60,
};
const OKX_BY_INSTRUMENT = /^POST trade\/|^GET (trade\/order$|rubik\/|public\/funding-rate-history)/;

function okxCharges({ route, params }: Request): Charge[] {
  const { instId } = Array.isArray(params) ? params[0] : params;
  const name = OKX_BY_INSTRUMENT.test(route) ? `${route} ${instId}` : route;
  return [{ limit: { name, max: OKX_LIMITS[route] ?? 20, windowMs: 2000 }, cost: 1 }];
}

const BYBIT_ADDRESS: Limit = { name: 'requests', max: 600, windowMs: 5000 };

/** Requests a second on one private route. */
function bybitLimit({ route, params }: Request): number {
  if (params.category === 'spot' && /^POST v5\/order\/(create|cancel)$/.test(route)) return 20;
  if (route.startsWith('POST') || route === 'GET v5/user/query-api') return 10;
  return route === 'GET v5/account/transaction-log' ? 25 : 50;
}

function bybitCharges(request: Request): Charge[] {
  const own = { name: request.route, max: bybitLimit(request), windowMs: 1000 };
  return (request.api === 'private' ? [own, BYBIT_ADDRESS] : [BYBIT_ADDRESS]).map((limit) => ({ limit, cost: 1 }));
}

/** What a request counts against, by the limits that each venue publishes for an ordinary account. */
export const CHARGES: Record<TradingVenue, (request: Request) => Charge[]> = {
  binance: binanceCharges,
  okx: okxCharges,
  bybit: bybitCharges,
};
