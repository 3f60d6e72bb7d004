import { createHmac } from 'node:crypto';
import Big from 'big.js';
import { timeframeMs } from '../../../src/domain/market/candle.js';
import { Refusal, refuse, sum, within } from './book.js';
import { FUNDING_RATE, MARGIN_TIERS, OPEN_INTEREST_COINS, optionalNumber, TAKER_BUY_SHARE } from './tape.js';

const CONTRACT = '0.01';
const STATES = { open: 'live', filled: 'filled', cancelled: 'canceled', expired: 'canceled', triggered: 'effective' };
const ALGO_TYPES = { oco: 'oco', trigger: 'trigger', trailing: 'move_order_stop' };
const UNFILLED_KEPT_MS = 2 * 3_600_000;

const REQUEST_ERRORS = {
  rate: ['50011', 'Too Many Requests', 429],
  key: ['50111', 'Invalid OK-ACCESS-KEY.', 401],
  password: ['50105', 'Request header OK-ACCESS-PASSPHRASE incorrect.', 401],
  signature: ['50113', 'Invalid signature.', 401],
  timestamp: ['50102', 'Timestamp request expired.', 401],
  symbol: ['51001', 'Instrument ID does not exist.'],
  parameter: ['51000', 'Parameter error', 400],
  missing: ['51603', 'Order does not exist.'],
};
const ORDER_ERRORS = {
  duplicate: ['51016', 'Duplicated clOrdId.'],
  funds: ['51008', 'Order failed. Insufficient balance.'],
  would_trigger: ['51280', 'SL trigger price must be less than the last price.'],
  reduce_only: ['51169', "Order failed because you don't have any positions in this direction to reduce or close."],
  step: ['51121', 'Order quantity must be a multiple of the lot size.'],
  too_large: ['51202', 'Market order amount exceeds the maximum amount.'],
  price_limit: ['51138', 'The lowest price limit for sell orders is exceeded.'],
  halted: ['51022', 'Contract suspended.'],
  unamendable: ['51503', 'Order modification failed as the order has been filled, canceled or does not exist.'],
  tick: ['51000', 'Parameter slTriggerPx error'],
  notional: ['51020', 'Your order should meet or exceed the minimum order amount.'],
  hedged: ['51000', 'Parameter posSide error'],
  mode: ['51010', "You can't complete this request under your current account mode."],
  unknown: ['51400', 'Order cancellation failed as the order has been filled, canceled or does not exist.'],
};

const contracts = (coins) => Big(coins).div(CONTRACT).toFixed();

function baseOf(tape, { instId }) {
  return tape.bases.find((base) => instId?.replace('-SWAP', '') === `${base}-USDT`) ?? refuse('symbol');
}

function publicRoutes(tape, clock) {
  // `after` asks for rows older than a time and `before` for newer ones. The newest of those come, newest first.
  const span = ({ before, after, limit = 100 }, most) => ({
    from: before && Number(before) + 1,
    to: after && Number(after) - 1,
    limit: Math.min(Number(limit), most),
    newest: true,
  });
  const candles = (query) => {
    const stepMs = timeframeMs(query.bar.replace('utc', '').toLowerCase());
    return tape
      .candles(baseOf(tape, query), stepMs, span(query, 300))
      .map(({ time, open, high, low, close, volume }) => {
        const volumes = query.instId.endsWith('SWAP') ? [volume / Number(CONTRACT), volume] : [volume, volume * close];
        return [time, open, high, low, close, ...volumes, volume * close, Number(time + stepMs <= clock.now())].map(
          String,
        );
      })
      .reverse();
  };
  const ticker = (query) => {
    const [bidPx, askPx] = [tape.price(baseOf(tape, query)), tape.ask(baseOf(tape, query))].map(String);
    return { instId: query.instId, last: bidPx, bidPx, askPx, ts: String(clock.now()) };
  };
  return {
    'GET /api/v5/public/time': () => [{ ts: String(clock.now()) }],
    'GET /api/v5/public/instruments': ({ instType }) =>
      tape.bases
        .map((base) => [base, tape.rules(base, instType === 'SPOT' ? 'spot' : 'perpetual')])
        .map(([base, { tick, step, maxQuantity, halted }]) => ({
          instType,
          state: halted ? 'suspend' : 'live',
          tickSz: tick,
          ...(instType === 'SPOT'
            ? {
                instId: `${base}-USDT`,
                baseCcy: base,
                quoteCcy: 'USDT',
                lotSz: step,
                minSz: Big(step).gt('0.00001') ? step : '0.00001',
                maxLmtSz: maxQuantity,
                maxMktSz: '1000000',
              }
            : {
                instId: `${base}-USDT-SWAP`,
                uly: `${base}-USDT`,
                settleCcy: 'USDT',
                ctVal: CONTRACT,
                ctType: 'linear',
                lotSz: contracts(step),
                minSz: contracts(step),
                maxLmtSz: '100000000',
                maxMktSz: contracts(maxQuantity),
                maxStopSz: contracts(maxQuantity),
              }),
        })),
    'GET /api/v5/public/position-tiers': ({ instFamily }) => {
      const price = tape.opening[baseOf(tape, { instId: instFamily })];
      return MARGIN_TIERS.map(({ cap, rate }) => ({ instFamily, maxSz: contracts(cap / price), mmr: String(rate) }));
    },
    'GET /api/v5/market/candles': candles,
    'GET /api/v5/market/history-candles': candles,
    'GET /api/v5/market/ticker': (query) => [ticker(query)],
    'GET /api/v5/market/tickers': ({ instType }) =>
      tape.bases.map((base) => ticker({ instId: `${base}-USDT${instType === 'SWAP' ? '-SWAP' : ''}` })),
    'GET /api/v5/public/funding-rate-history': (query) =>
      tape
        .stamps(tape.fundingHours, span(query, 100))
        .map((time) => ({ instId: query.instId, fundingTime: String(time), realizedRate: String(FUNDING_RATE) }))
        .reverse(),
    'GET /api/v5/rubik/stat/contracts/open-interest-history': (query) =>
      tape
        .stamps(24, { limit: optionalNumber(query.limit) ?? 100 })
        .map((time) => {
          const usd = OPEN_INTEREST_COINS * tape.price(baseOf(tape, query), time - 1);
          return [time, OPEN_INTEREST_COINS / Number(CONTRACT), OPEN_INTEREST_COINS, usd].map(String);
        })
        .reverse(),
    'GET /api/v5/rubik/stat/taker-volume-contract': (query) =>
      tape
        .stamps(1, { limit: optionalNumber(query.limit) ?? 100 })
        .map((time) => [time, 1000 * (1 - TAKER_BUY_SHARE), 1000 * TAKER_BUY_SHARE].map(String))
        .reverse(),
  };
}

function privateRoutes(book, clock) {
  const { tape, spot } = book;
  const unit = spot ? 1 : CONTRACT;
  const size = (quantity) => quantity.div(unit).toFixed();
  const level = () => book.accountLevel ?? (spot ? '1' : '2');
  const instId = ({ base }) => `${base}-USDT${spot ? '' : '-SWAP'}`;
  const shown = (order) => {
    const fills = book.fills.filter((fill) => fill.orderId === order.id);
    return {
      instId: instId(order),
      ordId: String(order.id),
      sz: size(order.quantity),
      clOrdId: order.clientId ?? '',
      ordType: order.limitPrice ? 'limit' : 'market',
      state: STATES[order.status],
      side: order.side,
      accFillSz: size(order.filled),
      avgPx: order.filled.eq(0) ? '' : order.cost.div(order.filled).toFixed(),
      fee: sum(fills.map((fill) => fill.fee.times(-1))).toFixed(),
      feeCcy: fills[0]?.feeCoin ?? 'USDT',
      uTime: String(order.updatedAt),
    };
  };
  const shownAlgo = (order) => ({
    algoId: String(order.id),
    algoClOrdId: order.clientId ?? '',
    instId: instId(order),
    ordType: ALGO_TYPES[order.style] ?? 'conditional',
    tdMode: spot ? 'cash' : 'cross',
    side: order.side,
    sz: order.style === 'position' ? '' : size(order.quantity),
    closeFraction: order.style === 'position' ? '1' : '',
    state: STATES[order.status],
    ordIdList: order.child ? [String(order.child.id)] : [],
    slTriggerPx: ['take-profit', 'trigger', 'trailing'].includes(order.style) ? '' : order.stopPrice,
    tpTriggerPx: order.style === 'take-profit' ? order.stopPrice : (order.takeProfit ?? ''),
    triggerPx: order.style === 'trigger' ? order.stopPrice : '',
    moveTriggerPx: order.style === 'trailing' ? order.stopPrice : '',
    triggerTime: order.child ? String(order.child.createdAt) : '',
    cTime: String(order.createdAt),
    uTime: String(order.updatedAt),
  });
  const place = (body, clientId, stopPrice) => {
    const base = baseOf(tape, body);
    if (body.instId.endsWith('SWAP') === spot || body.tdMode !== (spot && level() < '3' ? 'cash' : 'cross'))
      refuse('mode');
    if (!spot && book.hedged && !body.posSide) refuse('hedged');
    if (!/^[A-Za-z\d]{0,32}$/.test(clientId ?? '')) refuse('parameter');
    const inQuote = spot && body.side === 'buy' && body.tgtCcy !== 'base_ccy';
    const quantity = inQuote ? Big(body.sz).div(tape.ask(base)).round(8, 0) : Big(body.sz).times(unit);
    const terms = {
      base,
      clientId,
      stopPrice,
      side: body.side,
      quantity,
      reduceOnly: !spot && body.reduceOnly === true,
    };
    try {
      return book.place(terms);
    } catch (error) {
      const shrinks = error instanceof Refusal && error.message === 'funds' && spot && !stopPrice && !body.banAmend;
      if (!shrinks) throw error;
      const affordable = body.side === 'buy' ? book.free('USDT').div(tape.ask(base)) : book.free(base);
      return book.place({ ...terms, quantity: affordable.round(8, 0) });
    }
  };
  const named = (query) => (order) =>
    !order.stopPrice &&
    order.base === baseOf(tape, query) &&
    (query.ordId ? order.id === Number(query.ordId) : order.clientId === query.clOrdId);
  const namedAlgo = (query) => (order) =>
    order.stopPrice && (query.algoId ? order.id === Number(query.algoId) : order.clientId === query.algoClOrdId);
  const remembered = (order) => {
    const forgotten =
      order?.status !== 'open' && order?.filled.eq(0) && clock.now() - order.updatedAt > UNFILLED_KEPT_MS;
    return order && !forgotten ? order : refuse('missing');
  };
  const asked = (query) => (query.instId ? [baseOf(tape, query)] : tape.bases);
  const algos = (query, state) => {
    const types = (query.ordType ?? refuse('parameter')).split(',');
    // The two sides of an OCO are one order here.
    const stops = book.orders.filter((order) => order.stopPrice && !order.pairedTo && STATES[order.status] === state);
    return page(
      stops.filter((stop) => types.includes(shownAlgo(stop).ordType)),
      query,
    ).map(shownAlgo);
  };
  const accepted = (ids) => [{ ...ids, sCode: '0', sMsg: '' }];
  const page = (rows, query) =>
    rows
      .filter((row) => asked(query).includes(row.base) && row.id < Number(query.after ?? Number.POSITIVE_INFINITY))
      .reverse()
      .slice(0, Math.min(Number(query.limit ?? 100), 100));

  return {
    'GET /api/v5/account/config': () => [
      {
        uid: book.accountId,
        acctLv: level(),
        posMode: book.hedged ? 'long_short_mode' : 'net_mode',
        autoLoan: book.autoLoan ?? false,
        enableSpotBorrow: false,
        perm: ['read_only', book.rights.trade && 'trade', book.rights.withdraw && 'withdraw'].filter(Boolean).join(),
        ip: book.rights.boundToIp ? '127.0.0.1' : '',
      },
    ],
    'POST /api/v5/account/set-leverage': (body) => {
      book.leverage = Number(body.lever);
      return [body];
    },
    'POST /api/v5/trade/order': (body) => {
      if (body.ordType !== 'market') refuse('parameter');
      return accepted({ ordId: String(place(body, body.clOrdId).id), clOrdId: body.clOrdId });
    },
    'POST /api/v5/trade/order-algo': (body) => {
      if (body.ordType !== 'conditional' || body.slOrdPx !== '-1' || !body.slTriggerPx) refuse('parameter');
      return accepted({ algoId: String(place(body, body.algoClOrdId, body.slTriggerPx).id) });
    },
    'POST /api/v5/trade/amend-algos': (body) => {
      if (!baseOf(tape, body) || !body.newSlTriggerPx) refuse('parameter');
      return accepted({ algoId: String(book.amend(namedAlgo(body), body.newSlTriggerPx).id) });
    },
    'GET /api/v5/trade/order': (query) => [shown(remembered(book.find(named(query))))],
    'GET /api/v5/trade/order-algo': (query) => [shownAlgo(book.find(namedAlgo(query)) ?? refuse('missing'))],
    'POST /api/v5/trade/cancel-order': (body) => accepted({ ordId: String(book.cancel(named(body)).id) }),
    'POST /api/v5/trade/cancel-algos': ([body]) => accepted({ algoId: String(book.cancel(namedAlgo(body)).id) }),
    'GET /api/v5/trade/orders-pending': (query) =>
      page(
        book.orders.filter((order) => order.status === 'open' && !order.stopPrice),
        query,
      ).map(shown),
    'GET /api/v5/trade/orders-algo-pending': (query) => algos(query, 'live'),
    'GET /api/v5/trade/orders-algo-history': (query) => algos(query, query.state ?? refuse('parameter')),
    'GET /api/v5/account/balance': (query) => {
      const details = Object.keys(book.balances)
        .filter((ccy) => query.ccy?.split(',').includes(ccy) ?? true)
        .map((ccy) => ({ ccy, cashBal: book.balance(ccy).toFixed(), availBal: book.free(ccy).toFixed() }));
      return [{ uTime: String(clock.now()), details }];
    },
    'GET /api/v5/account/positions': (query) =>
      asked(query)
        .filter((base) => !book.position(base).eq(0))
        .map((base) => ({
          instId: instId({ base }),
          pos: size(book.position(base)),
          posSide: 'net',
          mgnMode: 'cross',
        })),
    'GET /api/v5/trade/fills-history': (query) =>
      page(book.fills.filter(within(query.begin, query.end)), query).map((fill) => ({
        billId: String(fill.id),
        ordId: String(fill.orderId),
        side: fill.side,
        ts: String(fill.time),
        fillSz: size(fill.quantity),
        fillPx: fill.price.toFixed(),
        fee: fill.fee.times(-1).toFixed(),
        feeCcy: fill.feeCoin,
      })),
    'GET /api/v5/account/bills-archive': (query) =>
      page(book.fundings.filter(within(query.begin, query.end)), query).map(({ id, base, time, amount }) => ({
        instId: instId({ base }),
        billId: String(id),
        type: '8',
        ccy: 'USDT',
        mgnMode: 'cross',
        balChg: amount.toFixed(),
        ts: String(time),
      })),
  };
}

/** OKX API v5: spot, and swaps of 0.01 coins a contract. */
export const okx = {
  steps: { spot: '0.00000001', perpetual: '0.0001' },
  stopsPlaceOrders: () => true,
  publicRoutes,
  privateRoutes,
  reply: (data) => ({ code: '0', msg: '', data }),

  overLimit: () => okx.refusal('rate'),

  refusal(reason) {
    if (reason in ORDER_ERRORS) {
      const [sCode, sMsg] = ORDER_ERRORS[reason];
      return { status: 200, body: { code: '1', msg: 'All operations failed', data: [{ ordId: '', sCode, sMsg }] } };
    }
    const [code, msg, status = 200] = REQUEST_ERRORS[reason];
    return { status, body: { code, msg, data: [] } };
  },

  authenticate({ method, url, headers, body }, keys, now) {
    if (headers['ok-access-key'] !== keys.EXCHANGE_API_KEY) refuse('key');
    if (headers['ok-access-passphrase'] !== keys.EXCHANGE_API_PASSWORD) refuse('password');
    const timestamp = headers['ok-access-timestamp'];
    const signature = createHmac('sha256', keys.EXCHANGE_API_SECRET).update(`${timestamp}${method}${url}${body}`);
    if (headers['ok-access-sign'] !== signature.digest('base64')) refuse('signature');
    if (Math.abs(now - Date.parse(timestamp)) > 30_000) refuse('timestamp');
  },
};
