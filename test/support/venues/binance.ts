import { createHmac } from 'node:crypto';
import { timeframeMs } from '../../../src/domain/market/candle.js';
import { MIN_NOTIONAL, refuse, within } from './book.js';
import { FUNDING_RATE, OPEN_INTEREST_COINS, optionalNumber, TAKER_BUY_SHARE } from './tape.js';

const DAY = 86_400_000;
const STEPS = { spot: '0.00001', perpetual: '0.001' };
const STATUSES = { open: 'NEW', filled: 'FILLED', cancelled: 'CANCELED', expired: 'EXPIRED' };

const COMMON_ERRORS = {
  key: [-2015, 'Invalid API-key, IP, or permissions for action.', 401],
  signature: [-1022, 'Signature for this request is not valid.'],
  timestamp: [-1021, 'Timestamp for this request is outside of the recvWindow.'],
  symbol: [-1121, 'Invalid symbol.'],
  parameter: [-1102, 'A mandatory parameter was not sent, was empty/null, or malformed.'],
  span: [-1127, 'More than the allowed hours between startTime and endTime.'],
  unknown: [-2011, 'Unknown order sent.'],
  missing: [-2013, 'Order does not exist.'],
};
const ERRORS = {
  spot: {
    ...COMMON_ERRORS,
    duplicate: [-2010, 'Duplicate order sent.'],
    funds: [-2010, 'Account has insufficient balance for requested action.'],
    would_trigger: [-2010, 'Order would trigger immediately.'],
    step: [-1013, 'Filter failure: LOT_SIZE'],
    tick: [-1013, 'Filter failure: PRICE_FILTER'],
    notional: [-1013, 'Filter failure: NOTIONAL'],
  },
  perpetual: {
    ...COMMON_ERRORS,
    duplicate: [-4116, 'ClientOrderId is duplicated.'],
    funds: [-2019, 'Margin is insufficient.'],
    would_trigger: [-2021, 'Order would immediately trigger.'],
    reduce_only: [-2022, 'ReduceOnly Order is rejected.'],
    step: [-1111, 'Precision is over the maximum defined for this asset.'],
    tick: [-4014, 'Price not increased by tick size.'],
    notional: [-4164, "Order's notional must be no smaller than 5 (unless you choose reduce only)."],
    hedged: [-4061, "Order's position side does not match user's setting."],
    algo: [-4120, 'Order type not supported for this endpoint. Please use the Algo Order API endpoints instead.'],
  },
};

function baseOf(tape, { symbol }) {
  return tape.bases.find((base) => symbol === `${base}USDT`) ?? refuse('symbol');
}

function publicRoutes(tape, clock) {
  const span = (query, usual, most) => ({
    from: optionalNumber(query.startTime),
    to: optionalNumber(query.endTime),
    limit: Math.min(Number(query.limit ?? usual), most),
  });
  const listing = (market, terms) => () => ({
    serverTime: clock.now(),
    symbols: tape.bases.map((base) => ({
      symbol: `${base}USDT`,
      status: 'TRADING',
      baseAsset: base,
      quoteAsset: 'USDT',
      ...terms,
      filters: [
        { filterType: 'PRICE_FILTER', minPrice: '0.10', maxPrice: '1000000', tickSize: '0.10' },
        { filterType: 'LOT_SIZE', minQty: STEPS[market], maxQty: '9000', stepSize: STEPS[market] },
        { filterType: 'MARKET_LOT_SIZE', minQty: '0', maxQty: '120', stepSize: '0' },
        market === 'spot'
          ? { filterType: 'NOTIONAL', minNotional: String(MIN_NOTIONAL), maxNotional: '9000000' }
          : { filterType: 'MIN_NOTIONAL', notional: String(MIN_NOTIONAL) },
      ],
    })),
  });
  const klines = (query) => {
    const stepMs = timeframeMs(query.interval);
    return tape
      .candles(baseOf(tape, query), stepMs, span(query, 500, 1000))
      .map(({ time, open, high, low, close, volume }) => {
        const bought = volume * TAKER_BUY_SHARE;
        const totals = [String(volume * close), 50, bought.toFixed(8), String(bought * close), '0'];
        return [time, ...[open, high, low, close, volume].map(String), time + stepMs - 1, ...totals];
      });
  };
  const depth = (query) => {
    const base = baseOf(tape, query);
    return { lastUpdateId: 1, bids: [[String(tape.price(base)), '5']], asks: [[String(tape.ask(base)), '5']] };
  };
  const time = () => ({ serverTime: clock.now() });
  return {
    'GET /api/v3/time': time,
    'GET /api/v3/exchangeInfo': listing('spot', { orderTypes: ['LIMIT', 'MARKET', 'STOP_LOSS', 'STOP_LOSS_LIMIT'] }),
    'GET /api/v3/klines': klines,
    'GET /api/v3/ticker/24hr': (query) => {
      const { bids, asks } = depth(query);
      return {
        symbol: query.symbol,
        lastPrice: bids[0][0],
        bidPrice: bids[0][0],
        askPrice: asks[0][0],
        closeTime: clock.now(),
      };
    },
    'GET /fapi/v1/time': time,
    'GET /fapi/v1/exchangeInfo': listing('perpetual', {
      contractType: 'PERPETUAL',
      marginAsset: 'USDT',
      deliveryDate: 4133404800000,
    }),
    'GET /fapi/v1/klines': klines,
    'GET /fapi/v1/depth': depth,
    'GET /fapi/v1/fundingRate': (query) =>
      tape
        .stamps(8, { ...span(query, 100, 1000), newest: !query.startTime })
        .map((fundingTime) => ({ symbol: query.symbol, fundingTime, fundingRate: FUNDING_RATE.toFixed(8) })),
    'GET /futures/data/openInterestHist': (query) =>
      tape.stamps(24, span(query, 30, 30)).map((timestamp) => ({
        symbol: query.symbol,
        sumOpenInterest: String(OPEN_INTEREST_COINS),
        sumOpenInterestValue: String(OPEN_INTEREST_COINS * tape.price(baseOf(tape, query), timestamp - 1)),
        timestamp,
      })),
  };
}

function privateRoutes(book, clock) {
  const { tape, spot } = book;
  const isAlgo = (order) => !spot && Boolean(order.stopPrice);
  const shown = (order) => ({
    symbol: `${order.base}USDT`,
    orderId: order.id,
    clientOrderId: order.clientId || `web_${order.id}`,
    origQty: order.quantity.toFixed(8),
    executedQty: order.filled.toFixed(8),
    status: STATUSES[order.status],
    type: order.stopPrice ? 'STOP_LOSS' : order.limitPrice ? 'LIMIT' : 'MARKET',
    side: order.side.toUpperCase(),
    time: order.createdAt,
    updateTime: order.updatedAt,
  });
  const shownAlgo = (order) => ({
    algoId: order.id,
    clientAlgoId: order.clientId,
    algoType: 'CONDITIONAL',
    orderType: 'STOP_MARKET',
    algoStatus: order.child ? 'FINISHED' : STATUSES[order.status],
    actualOrderId: String(order.child?.id ?? ''),
    triggerPrice: order.stopPrice,
    createTime: order.createdAt,
    updateTime: order.updatedAt,
  });
  const place = (query, clientId, stopPrice) => {
    if (!spot && book.hedged && !query.positionSide) refuse('hedged');
    if (!/^[\w-]{1,36}$/.test(clientId) || !['BUY', 'SELL'].includes(query.side)) refuse('parameter');
    if (spot && 'reduceOnly' in query) refuse('parameter');
    const terms = { side: query.side.toLowerCase(), quantity: query.quantity, reduceOnly: query.reduceOnly === 'true' };
    return book.place({ base: baseOf(tape, query), clientId, stopPrice, ...terms });
  };
  const named = (query) => (order) =>
    !isAlgo(order) && (query.orderId ? order.id === Number(query.orderId) : order.clientId === query.origClientOrderId);
  const namedAlgo = (query) => (order) => isAlgo(order) && order.clientId === query.clientAlgoId;
  const remembered = (order) => {
    const age = clock.now() - order?.createdAt;
    const forgotten =
      !spot && (age > 90 * DAY || (order?.status !== 'open' && !order?.child && order?.filled.eq(0) && age > 3 * DAY));
    return order && !forgotten ? order : refuse('missing');
  };
  const trades = (query) => {
    const longest = spot ? DAY : 7 * DAY;
    if (query.endTime - query.startTime > longest) refuse('span');
    if (query.orderId && query.startTime) refuse('parameter');
    const from = query.startTime ?? (spot ? 0 : clock.now() - longest);
    const fills = (query.orderId ? book.fillsOf(Number(query.orderId)) : book.fills)
      .filter(within(from, query.endTime ?? (spot ? undefined : Number(from) + longest)))
      .filter((fill) => fill.base === baseOf(tape, query));
    const limit = Number(query.limit ?? 500);
    return (query.startTime ? fills.slice(0, limit) : fills.slice(-limit)).map((fill) => ({
      id: fill.id,
      orderId: fill.orderId,
      time: fill.time,
      price: fill.price.toFixed(8),
      qty: fill.quantity.toFixed(8),
      commission: fill.fee.toFixed(),
      commissionAsset: fill.feeCoin,
      [spot ? 'isBuyer' : 'buyer']: fill.side === 'buy',
    }));
  };

  const root = spot ? '/api/v3' : '/fapi/v1';
  const common = {
    [`POST ${root}/order`]: (query) => {
      if (query.type !== 'MARKET' && !spot) refuse('algo');
      if (query.type !== (query.stopPrice ? 'STOP_LOSS' : 'MARKET')) refuse('parameter');
      return shown(place(query, query.newClientOrderId, query.stopPrice));
    },
    [`GET ${root}/order`]: (query) => shown(remembered(book.find(named(query)))),
    [`DELETE ${root}/order`]: (query) => shown(book.cancel(named(query))),
    [`GET ${root}/openOrders`]: (query) =>
      book
        .open(baseOf(tape, query))
        .filter((order) => !isAlgo(order))
        .map(shown),
    'GET /sapi/v1/account/apiRestrictions': () => ({
      ipRestrict: book.rights.boundToIp,
      enableWithdrawals: book.rights.withdraw,
      enableSpotAndMarginTrading: spot && book.rights.trade,
      enableFutures: !spot && book.rights.trade,
    }),
  };
  const coins = () => Object.keys(book.balances);
  if (spot) {
    return {
      ...common,
      'GET /api/v3/myTrades': trades,
      'GET /api/v3/account': () => ({
        balances: coins().map((asset) => ({
          asset,
          free: book.free(asset).toFixed(8),
          locked: book.locked(asset).toFixed(8),
        })),
      }),
    };
  }
  return {
    ...common,
    'GET /fapi/v1/userTrades': trades,
    'POST /fapi/v1/algoOrder': (query) => {
      if (query.algoType !== 'CONDITIONAL' || query.type !== 'STOP_MARKET' || !query.triggerPrice) refuse('parameter');
      return shownAlgo(place(query, query.clientAlgoId, query.triggerPrice));
    },
    'GET /fapi/v1/algoOrder': (query) => shownAlgo(remembered(book.find(namedAlgo(query)))),
    'DELETE /fapi/v1/algoOrder': (query) => ({ algoId: book.cancel(namedAlgo(query)).id, code: '200', msg: 'success' }),
    'GET /fapi/v1/openAlgoOrders': (query) => book.open(baseOf(tape, query)).filter(isAlgo).map(shownAlgo),
    'GET /fapi/v1/positionSide/dual': () => ({ dualSidePosition: book.hedged }),
    'POST /fapi/v1/leverage': (query) => {
      book.leverage = Number(query.leverage);
      return { leverage: book.leverage, symbol: query.symbol };
    },
    'GET /fapi/v3/positionRisk': (query) => {
      const size = book.position(baseOf(tape, query));
      return size.eq(0) ? [] : [{ symbol: query.symbol, positionSide: 'BOTH', positionAmt: size.toFixed(3) }];
    },
    'GET /fapi/v3/balance': () =>
      coins().map((asset) => ({ asset, balance: book.balances[asset], availableBalance: book.free(asset).toFixed(8) })),
    'GET /fapi/v1/income': (query) =>
      book.fundings
        .filter(within(query.startTime ?? clock.now() - 7 * DAY, query.endTime))
        .filter(({ base }) => base === baseOf(tape, query))
        .map(({ id, time, amount }) => ({
          incomeType: 'FUNDING_FEE',
          income: amount.toFixed(8),
          asset: 'USDT',
          time,
          tranId: id,
        })),
  };
}

/** Binance spot and USD-M futures. */
export const binance = {
  steps: STEPS,
  stopsPlaceOrders: (market) => market === 'perpetual',
  publicRoutes,
  privateRoutes,
  reply: (result) => result,

  refusal(reason, market) {
    const [code, msg, status = 400] = ERRORS[market][reason];
    return { status, body: { code, msg } };
  },

  authenticate({ headers, search, body, params }, keys, now) {
    if (headers['x-mbx-apikey'] !== keys.EXCHANGE_API_KEY) refuse('key');
    const [signed, signature] = `${search}${body}`.split('&signature=');
    if (signature !== createHmac('sha256', keys.EXCHANGE_API_SECRET).update(signed).digest('hex')) refuse('signature');
    const age = now - Number(params.timestamp);
    if (age <= -1000 || age > Number(params.recvWindow ?? 5000)) refuse('timestamp');
  },
};
