import { createHmac } from 'node:crypto';
import { timeframeMs } from '../../../src/domain/market/candle.js';
import { MIN_NOTIONAL, Refusal, refuse, within } from './book.js';
import { FUNDING_RATE, MARGIN_TIERS, OPEN_INTEREST_COINS, optionalNumber, TAKER_BUY_SHARE } from './tape.js';

const DAY = 86_400_000;
const STEPS = { spot: '0.00001', perpetual: '0.001' };
const STATUSES = { open: 'NEW', filled: 'FILLED', cancelled: 'CANCELED', expired: 'EXPIRED' };
const STOP_TYPES = {
  spot: { 'stop-limit': 'STOP_LOSS_LIMIT', oco: 'STOP_LOSS_LIMIT', 'take-profit': 'TAKE_PROFIT' },
  perpetual: { 'stop-limit': 'STOP', 'take-profit': 'TAKE_PROFIT_MARKET', trailing: 'TRAILING_STOP_MARKET' },
};

const COMMON_ERRORS = {
  rate: [-1003, 'Too much request weight used; current limit is 6000 request weight per 1 MINUTE.', 429],
  order_rate: [-1015, 'Too many new orders.', 429],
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
    too_large: [-1013, 'Filter failure: MARKET_LOT_SIZE'],
    price_limit: [-1013, 'Filter failure: PERCENT_PRICE_BY_SIDE'],
    halted: [-2010, 'Market is closed.'],
    restricted: [-2011, 'Order was not canceled due to cancel restrictions.'],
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
    too_large: [-4005, 'Quantity greater than max quantity.'],
    price_limit: [-4131, "The counterparty's best price does not meet the PERCENT_PRICE filter limit."],
    halted: [-4141, 'Symbol is closed.'],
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
    symbols: tape.bases
      .map((base) => [base, tape.rules(base, market)])
      .map(([base, { tick, step, maxQuantity, halted }]) => ({
        symbol: `${base}USDT`,
        status: halted ? 'BREAK' : 'TRADING',
        baseAsset: base,
        quoteAsset: 'USDT',
        ...terms,
        filters: [
          { filterType: 'PRICE_FILTER', minPrice: '0.10', maxPrice: '1000000', tickSize: tick },
          { filterType: 'LOT_SIZE', minQty: step, maxQty: '9000', stepSize: step },
          { filterType: 'MARKET_LOT_SIZE', minQty: '0', maxQty: maxQuantity, stepSize: '0' },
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
  const bookTickers = () =>
    tape.bases.map((base) => ({
      symbol: `${base}USDT`,
      bidPrice: String(tape.price(base)),
      askPrice: String(tape.ask(base)),
    }));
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
    'GET /api/v3/ticker/bookTicker': bookTickers,
    'GET /fapi/v1/ticker/bookTicker': () => bookTickers().map((ticker) => ({ ...ticker, time: clock.now() })),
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
        .stamps(tape.fundingHours, { ...span(query, 100, 1000), newest: !query.startTime })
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
  const typeOf = ({ stopPrice, limitPrice, style, pairedTo }) => {
    if (!stopPrice) return limitPrice ? 'LIMIT' : 'MARKET';
    return pairedTo ? 'LIMIT_MAKER' : (STOP_TYPES.spot[style] ?? 'STOP_LOSS');
  };
  const shown = (order) => ({
    symbol: `${order.base}USDT`,
    orderId: order.id,
    clientOrderId: order.renamedTo ?? (order.clientId || `web_${order.id}`),
    origQty: order.quantity.toFixed(8),
    executedQty: order.filled.toFixed(8),
    status: STATUSES[order.status],
    type: typeOf(order),
    stopPrice: Number((!order.pairedTo && order.stopPrice) || 0).toFixed(8),
    isWorking: !order.stopPrice || Boolean(order.pairedTo) || order.filled.gt(0),
    ...(order.style === 'trailing' && { trailingDelta: 100 }),
    side: order.side.toUpperCase(),
    time: order.createdAt,
    updateTime: order.updatedAt,
  });
  const shownAlgo = (order) => ({
    algoId: order.id,
    clientAlgoId: order.clientId ?? `web_${order.id}`,
    algoType: 'CONDITIONAL',
    orderType: STOP_TYPES.perpetual[order.style] ?? 'STOP_MARKET',
    side: order.side.toUpperCase(),
    quantity: order.style === 'position' ? '0' : order.quantity.toFixed(),
    closePosition: order.style === 'position',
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
    !isAlgo(order) &&
    order.base === baseOf(tape, query) &&
    (query.orderId
      ? order.id === Number(query.orderId)
      : (order.renamedTo ?? order.clientId) === query.origClientOrderId);
  const namedAlgo = (query) => (order) =>
    isAlgo(order) && (query.algoId ? order.id === Number(query.algoId) : order.clientId === query.clientAlgoId);
  const cancel = (query, renamedTo) => Object.assign(book.cancel(named(query)), { renamedTo });
  /** Filters come first. After them, a new order that fails leaves the old one cancelled. */
  const cancelReplace = (query) => {
    if (query.cancelReplaceMode !== 'STOP_ON_FAILURE') refuse('parameter');
    book.checkFilters({ ...query, base: baseOf(tape, query) });
    const old = {
      symbol: query.symbol,
      orderId: query.cancelOrderId,
      origClientOrderId: query.cancelOrigClientOrderId,
    };
    let cancelResponse;
    try {
      const isTouched = book.orders.findLast((order) => order.status === 'open' && named(old)(order))?.filled.gt(0);
      if (isTouched && query.cancelRestrictions === 'ONLY_NEW') refuse('restricted');
      cancelResponse = shown(cancel(old, query.cancelNewClientOrderId));
      const newOrderResponse = shown(place(query, query.newClientOrderId, query.stopPrice));
      return { cancelResult: 'SUCCESS', newOrderResult: 'SUCCESS', cancelResponse, newOrderResponse };
    } catch (error) {
      throw error instanceof Refusal ? Object.assign(error, { replacing: true, cancelResponse }) : error;
    }
  };
  const asked = (query) => (query.symbol ? [baseOf(tape, query)] : tape.bases);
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
    [`DELETE ${root}/order`]: (query) => shown(cancel(query, query.newClientOrderId)),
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
      'POST /api/v3/order/cancelReplace': cancelReplace,
      'GET /api/v3/account': () => ({
        uid: Number(book.accountId),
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
    'GET /fapi/v1/leverageBracket': ({ symbol }) => {
      const bracket = ({ cap, rate, deduction }) => ({ notionalCap: cap, maintMarginRatio: rate, cum: deduction });
      return [{ symbol, brackets: MARGIN_TIERS.map(bracket) }];
    },
    'GET /fapi/v3/positionRisk': (query) =>
      asked(query)
        .filter((base) => !book.position(base).eq(0))
        .map((base) => ({ symbol: `${base}USDT`, positionSide: 'BOTH', positionAmt: book.position(base).toFixed() })),
    'GET /fapi/v3/balance': () =>
      coins().map((asset) => ({
        accountAlias: book.accountId,
        asset,
        balance: book.balances[asset],
        availableBalance: book.free(asset).toFixed(8),
      })),
    'GET /fapi/v1/income': (query) =>
      book.fundings
        .filter(within(query.startTime ?? clock.now() - 7 * DAY, query.endTime))
        .filter(({ base }) => asked(query).includes(base))
        .slice(0, Number(query.limit ?? 100))
        .map(({ id, base, time, amount }) => ({
          symbol: `${base}USDT`,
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

  usage: (limits, { url }, now) => ({
    date: new Date(now).toUTCString(),
    'x-mbx-used-weight-1m': limits.used(url.startsWith('/api') ? 'spot weight' : 'futures weight'),
  }),

  overLimit: ({ name, waitMs }, market) => ({
    ...binance.refusal(name.startsWith('orders') ? 'order_rate' : 'rate', market),
    headers: { 'retry-after': Math.ceil(waitMs / 1000) },
  }),

  refusal(reason, market, { replacing, cancelResponse } = {}) {
    const [code, msg, status = 400] = ERRORS[market][reason];
    const error = { code, msg };
    if (!replacing) return { status, body: error };
    if (cancelResponse) {
      const data = { cancelResult: 'SUCCESS', newOrderResult: 'FAILURE', cancelResponse, newOrderResponse: error };
      return { status: 409, body: { code: -2021, msg: 'Order cancel-replace partially failed.', data } };
    }
    const data = {
      cancelResult: 'FAILURE',
      newOrderResult: 'NOT_ATTEMPTED',
      cancelResponse: error,
      newOrderResponse: null,
    };
    return { status: 400, body: { code: -2022, msg: 'Order cancel-replace failed.', data } };
  },

  authenticate({ headers, search, body, params }, keys, now) {
    if (headers['x-mbx-apikey'] !== keys.EXCHANGE_API_KEY) refuse('key');
    const [signed, signature] = `${search}${body}`.split('&signature=');
    if (signature !== createHmac('sha256', keys.EXCHANGE_API_SECRET).update(signed).digest('hex')) refuse('signature');
    const age = now - Number(params.timestamp);
    if (age <= -1000 || age > Number(params.recvWindow ?? 5000)) refuse('timestamp');
  },
};
