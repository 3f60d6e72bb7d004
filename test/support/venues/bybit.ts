import { createHmac } from 'node:crypto';
import Big from 'big.js';
import { MIN_NOTIONAL, refuse, within } from './book.js';
import { FUNDING_RATE, MARGIN_TIERS, OPEN_INTEREST_COINS, optionalNumber } from './tape.js';

const DAY = 86_400_000;
const STEPS = { spot: '0.000001', perpetual: '0.001' };
const STOP_TYPES = {
  spot: { oco: 'OcoOrder', trigger: 'Stop', trailing: 'TrailingStop' },
  perpetual: { position: 'StopLoss', oco: 'PartialStopLoss', trailing: 'TrailingStop' },
};

const COMMON_ERRORS = {
  rate: [10006, 'Too many visits!'],
  key: [10003, 'API key is invalid.'],
  timestamp: [10002, 'The request time exceeds the time window range.'],
  symbol: [10001, 'params error: symbol invalid'],
  parameter: [10001, 'Request parameter error'],
};
const ERRORS = {
  spot: {
    ...COMMON_ERRORS,
    duplicate: [170141, 'Duplicate clientOrderId'],
    funds: [170131, 'Insufficient balance.'],
    step: [170137, 'Order quantity has too many decimals.'],
    too_large: [170381, 'Order quantity too large.'],
    price_limit: [170194, 'Sell order price cannot be lower than the limit.'],
    halted: [170151, 'The trading pair is not open yet'],
    unamendable: [170213, 'Order does not exist.'],
    tick: [170134, 'Order price has too many decimals.'],
    notional: [170140, 'Order value exceeded lower limit.'],
    unknown: [170213, 'Order does not exist.'],
  },
  perpetual: {
    ...COMMON_ERRORS,
    duplicate: [110072, 'OrderLinkedID is duplicate'],
    funds: [110007, 'ab not enough for new order'],
    would_trigger: [110093, 'expect Falling, but trigger_price >= current'],
    reduce_only: [110017, 'current position is zero, cannot fix reduce-only order qty'],
    step: [10001, 'Qty invalid'],
    too_large: [10001, 'The number of contracts exceeds maximum limit allowed'],
    price_limit: [30209, 'The order price is lower than the minimum selling price.'],
    halted: [110074, 'This contract is not live'],
    unamendable: [110001, 'order not exists or too late to replace'],
    tick: [10001, 'TriggerPrice invalid'],
    notional: [110094, 'Order does not meet minimum order value 5USDT'],
    hedged: [10001, 'position idx not match position mode'],
    unknown: [110001, 'order not exists or too late to cancel'],
    same_leverage: [110043, 'leverage not modified'],
  },
};

function baseOf(tape, { symbol }) {
  return tape.bases.find((base) => symbol === `${base}USDT`) ?? refuse('symbol');
}

function publicRoutes(tape, clock) {
  const limitOf = (query, usual, most) => Math.min(Number(query.limit ?? usual), most);
  return {
    'GET /v5/market/time': () => ({ timeSecond: String(Math.floor(clock.now() / 1000)) }),
    'GET /v5/market/instruments-info': ({ category, status }) => ({
      category,
      nextPageCursor: '',
      list: (status ? [] : tape.bases)
        .map((base) => [base, tape.rules(base, category === 'spot' ? 'spot' : 'perpetual')])
        .map(([base, { tick, step, maxQuantity, halted }]) => ({
          symbol: `${base}USDT`,
          baseCoin: base,
          quoteCoin: 'USDT',
          status: halted ? 'Closed' : 'Trading',
          priceFilter: { tickSize: tick },
          ...(category === 'linear' && { contractType: 'LinearPerpetual', settleCoin: 'USDT', fundingInterval: 480 }),
          lotSizeFilter:
            category === 'spot'
              ? {
                  basePrecision: step,
                  minOrderQty: step,
                  maxOrderQty: '9000',
                  maxMarketOrderQty: maxQuantity,
                  minOrderAmt: String(MIN_NOTIONAL),
                }
              : {
                  qtyStep: step,
                  minOrderQty: step,
                  maxOrderQty: '9000',
                  maxMktOrderQty: maxQuantity,
                  minNotionalValue: String(MIN_NOTIONAL),
                },
        })),
    }),
    'GET /v5/market/risk-limit': ({ symbol }) => ({
      list: MARGIN_TIERS.map(({ cap, rate, deduction, leverage }) => ({
        symbol,
        riskLimitValue: String(cap),
        maintenanceMargin: String(rate),
        initialMargin: String(1 / leverage),
        maxLeverage: leverage.toFixed(2),
        mmDeduction: String(deduction || ''),
      })),
    }),
    'GET /v5/market/kline': (query) => {
      const span = {
        from: optionalNumber(query.start),
        to: optionalNumber(query.end),
        limit: limitOf(query, 200, 1000),
      };
      const stepMs = query.interval === 'D' ? DAY : query.interval * 60_000;
      const candles = tape.candles(baseOf(tape, query), stepMs, {
        ...span,
        newest: !query.start || Boolean(query.end),
      });
      const list = candles.map(({ time, open, high, low, close, volume }) =>
        [time, open, high, low, close, volume, volume * close].map(String),
      );
      return { symbol: query.symbol, list: list.reverse() };
    },
    'GET /v5/market/tickers': (query) => ({
      category: query.category,
      list: (query.symbol ? [baseOf(tape, query)] : tape.bases).map((base) => {
        const [bid1Price, ask1Price] = [tape.price(base), tape.ask(base)].map(String);
        return { symbol: `${base}USDT`, lastPrice: bid1Price, bid1Price, ask1Price };
      }),
    }),
    'GET /v5/market/funding/history': (query) => {
      if (query.startTime && !query.endTime) refuse('parameter');
      const span = {
        from: optionalNumber(query.startTime),
        to: optionalNumber(query.endTime),
        limit: limitOf(query, 200, 200),
      };
      const row = (time) => ({
        symbol: query.symbol,
        fundingRate: String(FUNDING_RATE),
        fundingRateTimestamp: String(time),
      });
      return { list: tape.stamps(tape.fundingHours, span).map(row).reverse() };
    },
    'GET /v5/market/open-interest': (query) => {
      const sides = { openInterest: String(2 * OPEN_INTEREST_COINS), singleOpenInterest: String(OPEN_INTEREST_COINS) };
      const list = tape
        .stamps(24, { limit: limitOf(query, 50, 200) })
        .map((time) => ({ ...sides, timestamp: String(time) }));
      return { symbol: query.symbol, list: list.reverse() };
    },
  };
}

function privateRoutes(book, clock) {
  const { tape, spot } = book;
  const statusOf = ({ status, stopPrice, filled }) => {
    if (status === 'open') return stopPrice ? 'Untriggered' : 'New';
    if (status === 'cancelled') return stopPrice ? 'Deactivated' : 'Cancelled';
    if (status === 'expired') return spot && filled.gt(0) ? 'PartiallyFilledCanceled' : 'Cancelled';
    return 'Filled';
  };
  const stopTypeOf = ({ stopPrice, style }) => {
    if (!stopPrice) return '';
    return spot ? (STOP_TYPES.spot[style] ?? 'tpslOrder') : (STOP_TYPES.perpetual[style] ?? 'Stop');
  };
  const isOco = (order) => stopTypeOf(order) === 'OcoOrder';
  const directionOf = ({ stopPrice, side, style }) =>
    spot || !stopPrice ? 0 : (side === 'sell') === (style === 'take-profit') ? 1 : 2;
  const shown = (order) => ({
    orderId: String(order.id),
    orderLinkId: order.clientId ?? '',
    orderStatus: statusOf(order),
    orderType: order.limitPrice ? 'Limit' : 'Market',
    cumExecQty: order.filled.toFixed(),
    side: order.side === 'buy' ? 'Buy' : 'Sell',
    qty: order.quantity.toFixed(),
    stopOrderType: stopTypeOf(order),
    triggerPrice: isOco(order) ? '' : (order.stopPrice ?? ''),
    triggerDirection: directionOf(order),
    stopLoss: isOco(order) ? order.stopPrice : '',
    takeProfit: isOco(order) ? order.takeProfit : '',
    updatedTime: String(order.updatedAt),
  });
  const page = (rows, { cursor = 0, limit = 20 }) => {
    const end = Number(cursor) + Number(limit);
    return { list: rows.toReversed().slice(Number(cursor), end), nextPageCursor: end < rows.length ? String(end) : '' };
  };
  const inSpan = ({ startTime, endTime }, usual) => {
    if (endTime - startTime > 7 * DAY) refuse('parameter');
    const from = Number(startTime ?? clock.now() - usual);
    return within(from, endTime ?? from + usual);
  };
  const named = (query) => (order) =>
    order.base === baseOf(tape, query) &&
    (query.orderId ? order.id === Number(query.orderId) : order.clientId === query.orderLinkId);
  const byId = (query, keeps) => {
    const order = book.find(named(query));
    return page(order && keeps(order) ? [shown(order)] : [], query);
  };

  return {
    'POST /v5/order/create': (body) => {
      const base = baseOf(tape, body);
      const { orderLinkId: clientId, triggerPrice: stopPrice } = body;
      if (body.category !== (spot ? 'spot' : 'linear') || body.orderType !== 'Market') refuse('parameter');
      if (
        stopPrice &&
        (spot ? body.orderFilter !== 'tpslOrder' : body.triggerDirection !== (body.side === 'Sell' ? 2 : 1))
      )
        refuse('parameter');
      if (!spot && book.hedged && !body.positionIdx) refuse('hedged');
      if (book.orders.some((order) => order.clientId === clientId)) refuse('duplicate');
      const inQuote = spot && body.side === 'Buy' && body.marketUnit !== 'baseCoin';
      const quantity = inQuote ? Big(body.qty).div(tape.ask(base)).round(6, 0) : body.qty;
      const terms = { side: body.side.toLowerCase(), reduceOnly: !spot && body.reduceOnly, acceptsPassedStop: spot };
      return {
        orderId: String(book.place({ base, clientId, quantity, stopPrice, ...terms }).id),
        orderLinkId: clientId,
      };
    },
    'POST /v5/order/amend': (body) => ({
      orderId: String(book.amend(named(body), body.triggerPrice ?? refuse('parameter'), spot).id),
    }),
    'POST /v5/order/cancel': (body) => {
      const listOf = (order) => ({ '': 'Order', Stop: 'StopOrder' })[stopTypeOf(order)] ?? stopTypeOf(order);
      const inList = (order) => !spot || listOf(order) === (body.orderFilter ?? 'Order');
      return { orderId: String(book.cancel((order) => named(body)(order) && inList(order)).id) };
    },
    'GET /v5/order/realtime': (query) => {
      if (query.orderId || query.orderLinkId) return byId(query, (order) => order.status === 'open' || !book.restarted);
      // The two sides of a spot OCO are one order here.
      return page(
        book
          .open(baseOf(tape, query))
          .filter((order) => !(spot && order.pairedTo))
          .map(shown),
        query,
      );
    },
    'GET /v5/order/history': (query) =>
      byId(
        query,
        ({ filled, createdAt }) =>
          inSpan(query, 7 * DAY)({ time: createdAt }) && (filled.gt(0) || clock.now() - createdAt < DAY),
      ),
    'GET /v5/execution/list': (query) => {
      const ofOneOrder = query.orderId || query.orderLinkId;
      const fills = (ofOneOrder ? book.fillsOf(book.orders.findLast(named(query))?.id) : book.fills).map((fill) => ({
        time: fill.time,
        base: fill.base,
        orderId: String(fill.orderId),
        execType: 'Trade',
        side: fill.side === 'buy' ? 'Buy' : 'Sell',
        execQty: fill.quantity.toFixed(),
        execPrice: fill.price.toFixed(),
        execFee: fill.fee.toFixed(),
        feeCurrency: book.feeCoin ? fill.feeCoin : '',
      }));
      // Funding is listed among the executions, as if the whole position had traded.
      const settlements = (ofOneOrder ? [] : book.fundings).map(({ id, base, time, amount }) => ({
        time,
        base,
        orderId: String(id),
        execType: 'Funding',
        side: 'Buy',
        execFee: amount.times(-1).toFixed(),
        execQty: book.position(base).abs().toFixed(),
        execPrice: String(tape.price(base)),
      }));
      const rows = [...fills, ...settlements]
        .filter(inSpan(query, 7 * DAY))
        .filter(({ base }) => base === baseOf(tape, query));
      return page(
        rows.map(({ time, base: _, ...row }) => ({ ...row, execTime: String(time) })),
        query,
      );
    },
    'GET /v5/account/transaction-log': (query) => {
      const row = ({ id, base, time, amount }) => ({
        id: String(id),
        symbol: `${base}USDT`,
        type: 'SETTLEMENT',
        transactionTime: String(time),
        funding: amount.toFixed(),
      });
      return page(book.fundings.filter(inSpan(query, DAY)).map(row), query);
    },
    'GET /v5/position/list': (query) => {
      const size = book.position(baseOf(tape, query));
      const position = {
        symbol: query.symbol,
        side: size.eq(0) ? '' : size.gt(0) ? 'Buy' : 'Sell',
        size: size.abs().toFixed(),
      };
      return { list: (book.hedged ? [1, 2] : [0]).map((positionIdx) => ({ ...position, positionIdx })) };
    },
    'POST /v5/position/set-leverage': (body) => {
      if (Number(body.buyLeverage) === book.leverage) refuse('same_leverage');
      book.leverage = Number(body.buyLeverage);
      return {};
    },
    'GET /v5/account/wallet-balance': ({ coin }) => {
      const held = book.locked(coin).toFixed();
      const row = {
        coin,
        walletBalance: book.balance(coin).toFixed(),
        locked: spot ? held : '0',
        totalPositionIM: spot ? '' : held,
        bonus: '0',
      };
      const neverHeld = Object.fromEntries(Object.keys(row).map((field) => [field, field === 'coin' ? coin : '']));
      return { list: [{ accountType: 'UNIFIED', coin: [coin in book.balances ? row : neverHeld] }] };
    },
    'GET /v5/user/query-api': () => ({
      userID: Number(book.accountId),
      readOnly: book.rights.readOnly ? 1 : 0,
      ips: [book.rights.boundToIp ? '127.0.0.1' : '*'],
      permissions: {
        ContractTrade: book.rights.trade ? ['Order', 'Position'] : [],
        Spot: book.rights.trade ? ['SpotTrade'] : [],
        Derivatives: ['DerivativesTrade'],
        Wallet: book.rights.withdraw ? ['Withdraw'] : [],
      },
    }),
  };
}

/** Bybit API v5, on a unified trading account. */
export const bybit = {
  steps: STEPS,
  stopsPlaceOrders: () => false,
  clearsReduceOnly: true,
  publicRoutes,
  privateRoutes,
  reply: (result, time) => ({ retCode: 0, retMsg: 'OK', result, retExtInfo: {}, time }),

  overLimit({ name, waitMs }, market, now) {
    if (name === 'address') return { status: 403, body: 'access too frequent' };
    return {
      ...bybit.refusal('rate', market),
      headers: { timenow: now, 'x-bapi-limit-reset-timestamp': now + waitMs },
    };
  },

  refusal(reason, market) {
    // A wrong signature is answered with the text that should have been signed, which holds the key.
    const [retCode, retMsg] = ERRORS[market][reason] ?? [10004, `error sign! origin_string[${reason}]`];
    return { status: 200, body: { retCode, retMsg, result: {} } };
  },

  authenticate({ headers, search, body }, keys, now) {
    if (headers['x-bapi-api-key'] !== keys.EXCHANGE_API_KEY) refuse('key');
    const [timestamp, window] = [headers['x-bapi-timestamp'], headers['x-bapi-recv-window']];
    const signed = `${timestamp}${keys.EXCHANGE_API_KEY}${window}${search}${body}`;
    if (headers['x-bapi-sign'] !== createHmac('sha256', keys.EXCHANGE_API_SECRET).update(signed).digest('hex'))
      refuse(signed);
    if (now - timestamp <= -1000 || now - timestamp > Number(window)) refuse('timestamp');
  },
};
