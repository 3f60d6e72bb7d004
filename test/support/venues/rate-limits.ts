/**
 * The venues' published limits for an ordinary account, written apart from the adapter's table so that each checks the
 * other. A charge is [name, cost, most, window in ms].
 */
const BINANCE_WEIGHTS = {
  '/api/v3/exchangeInfo': 20,
  '/api/v3/klines': 2,
  '/api/v3/ticker/24hr': 2,
  '/api/v3/ticker/bookTicker': 4,
  '/api/v3/account': 20,
  '/api/v3/order': 4,
  '/api/v3/openOrders': 6,
  '/api/v3/myTrades': ({ orderId }) => (orderId ? 5 : 20),
  '/fapi/v1/klines': ({ limit = 500 }) => (limit < 100 ? 1 : limit < 500 ? 2 : limit <= 1000 ? 5 : 10),
  '/fapi/v1/depth': 2,
  '/fapi/v1/ticker/bookTicker': 5,
  '/fapi/v1/openOrders': ({ symbol }) => (symbol ? 1 : 40),
  '/fapi/v1/openAlgoOrders': ({ symbol }) => (symbol ? 1 : 40),
  '/fapi/v1/userTrades': 5,
  '/fapi/v1/income': 30,
  '/fapi/v1/positionSide/dual': 30,
  '/fapi/v3/balance': 5,
  '/fapi/v3/positionRisk': 5,
};

function binance(method, path, params) {
  const futures = !path.includes('api/v3') && !path.startsWith('/sapi');
  const placing = method === 'POST' && /order/i.test(path);
  const listed = method === 'GET' ? (BINANCE_WEIGHTS[path] ?? 1) : placing && futures ? 0 : 1;
  const cost = typeof listed === 'function' ? listed(params) : listed;
  const weight = futures ? ['futures weight', cost, 2400, 60_000] : ['spot weight', cost, 6000, 60_000];
  if (!placing) return [weight];
  return futures
    ? [weight, ['orders', 1, 300, 10_000], ['orders a minute', 1, 1200, 60_000]]
    : [weight, ['orders', 1, 50, 10_000]];
}

function okx(method, path, params) {
  const name = path.slice('/api/v5/'.length);
  const byInstrument =
    /^trade\/(order|cancel-order)$/.test(name) ||
    (method === 'POST' && /algo/.test(name)) ||
    /rubik|funding-rate/.test(name);
  const most = [
    [/^trade\/(order|cancel-order|orders-pending)$/, 60],
    [/^market\/candles/, 40],
    [/config|bills-archive|taker-volume/, 5],
    [/balance|positions|position-tiers|fills-history|public\/time|funding-rate|open-interest/, 10],
  ].find(([names]) => names.test(name));
  return [[`${method} ${name} ${byInstrument ? (params[0] ?? params).instId : ''}`, 1, most?.[1] ?? 20, 2000]];
}

function bybit(_method, path, { category }) {
  const orders = category === 'spot' ? 20 : 10;
  const most = {
    '/v5/order/create': orders,
    '/v5/order/cancel': orders,
    '/v5/order/amend': 10,
    '/v5/position/set-leverage': 10,
    '/v5/user/query-api': 10,
    '/v5/account/transaction-log': 25,
  };
  const address = ['address', 1, 600, 5000];
  return path.startsWith('/v5/market') ? [address] : [address, [path, 1, most[path] ?? 50, 1000]];
}

/** Counts requests in rolling windows, which refuse whatever the venues' fixed ones would. */
export class RateLimits {
  #spent = new Map();

  constructor(id, clock) {
    Object.assign(this, { charges: { binance, okx, bybit }[id], clock });
  }

  /** What has been spent of a limit in its last window. */
  used(name) {
    const recent = (this.#spent.get(name) ?? []).filter(({ until }) => until > this.clock.now());
    this.#spent.set(name, recent);
    return recent.reduce((total, { cost }) => total + cost, 0);
  }

  /** Also for a test that plays another program at the same address. */
  spend(name, cost, windowMs) {
    this.#spent.set(name, [...(this.#spent.get(name) ?? []), { cost, until: this.clock.now() + windowMs }]);
  }

  /** Counts the request, or returns the limit that it would pass and how long that stays full. */
  take({ route, params }) {
    const charges = this.charges(...route.split(' '), params);
    const [name] = charges.find(([name, cost, most]) => cost > 0 && this.used(name) + cost > most) ?? [];
    if (name) return { name, waitMs: this.#spent.get(name)[0].until - this.clock.now() };
    for (const [name, cost, , windowMs] of charges) this.spend(name, cost, windowMs);
    return undefined;
  }
}
