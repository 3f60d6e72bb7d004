import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { binance } from './binance.js';
import { Book, Refusal } from './book.js';
import { byHand } from './by-hand.js';
import { bybit } from './bybit.js';
import { okx } from './okx.js';
import { RateLimits } from './rate-limits.js';
import { Tape } from './tape.js';

const DIALECTS = { binance, okx, bybit };
const SECRETS = {
  EXCHANGE_API_KEY: 'loopback-key-4821',
  EXCHANGE_API_SECRET: 'loopback-secret-9377',
  EXCHANGE_API_PASSWORD: 'loopback-phrase-1650',
};

export const VENUE_MARKETS = Object.keys(DIALECTS).flatMap((id) =>
  ['spot', 'perpetual'].map((market) => ({ id, market })),
);

/** Matches the request that places an order or a stop, alone or in place of another, on any of the venues. */
export const PLACING = /^POST \S+\/(order|algoOrder|order-algo|order\/create|order\/cancelReplace)$/;
/** Matches the request that amends a stop. */
export const AMENDING = /^POST \S+\/(amend-algos|order\/amend)$/;

let started = 0;

/**
 * A stateful exchange on loopback, for the real ccxt clients. It serves public data for spot and perpetuals, and one
 * account on `market`. Options: `id`, `market`, `clock`, `price`, `spread`, `candles` with their `timeframe`, `listedAt`,
 * `balances`, `coins` (further coins with their prices, as in `{ SOL: 150 }`) and `accountId`, which otherwise differs
 * from one venue to the next. With `rateLimits` it enforces the real venue's.
 */
export async function startVenue({
  id = 'binance',
  market = 'spot',
  clock = { now: Date.now },
  balances,
  rateLimits = false,
  accountId = String(7_000_000 + started),
  ...prices
} = {}) {
  const dialect = DIALECTS[id];
  const tape = new Tape({ clock, steps: dialect.steps, ...prices });
  const path = started++;
  const book = new Book({
    tape,
    clock,
    spot: market === 'spot',
    step: dialect.steps[market],
    clearsReduceOnly: dialect.clearsReduceOnly,
    accountId,
    balances,
  });
  const publicRoutes = dialect.publicRoutes(tape, clock);
  const privateRoutes = dialect.privateRoutes(book, clock);
  const requests = [];
  const faults = [];
  const limits = rateLimits ? new RateLimits(id, clock) : undefined;
  let throttling = { until: 0 };

  function answer(request) {
    const handle = publicRoutes[request.route] ?? privateRoutes[request.route];
    if (!handle) return { status: 404, body: `No route for ${request.route}` };
    const pauseMs = throttling.until - clock.now();
    if (pauseMs > 0 && throttling.match.test(request.route)) {
      request.throttled = true;
      const refusal = dialect.refusal('rate', market);
      return { ...refusal, status: throttling.status, headers: { 'retry-after': Math.ceil(pauseMs / 1000) } };
    }
    const passed = limits?.take(request);
    if (passed) {
      request.throttled = true;
      return dialect.overLimit(passed, market, clock.now());
    }
    try {
      if (request.route in privateRoutes) dialect.authenticate(request, SECRETS, clock.now());
      const headers = limits && dialect.usage?.(limits, request, clock.now());
      return { status: 200, headers, body: dialect.reply(handle(request.params), clock.now()) };
    } catch (error) {
      if (error instanceof Refusal) return dialect.refusal(error.message, market, error);
      throw error;
    }
  }

  const server = createServer(async (incoming, response) => {
    const { method, url, headers } = incoming;
    const [path, search = ''] = url.split('?');
    const body = await text(incoming);
    const isJson = body && headers['content-type'] === 'application/json';
    const params = isJson ? JSON.parse(body) : Object.fromEntries(new URLSearchParams(search + body));
    const request = { route: `${method} ${path}`, method, url, headers, search, body, params, time: clock.now() };
    requests.push(request);

    const fault = faults.find(({ match, times }) => times > 0 && match.test(request.route));
    const failing = fault && fault.skip-- <= 0;
    if (failing) fault.times--;
    if (failing && fault.handled) answer(request);
    if (failing && fault.drop) return incoming.socket.destroy();
    if (failing && fault.stall) return response.write('{');
    const reply = failing ? (fault.refuse ? dialect.refusal(fault.refuse, market) : fault) : answer(request);
    request.status = reply.status;
    venue.afterAnswer?.(request);
    if (venue.latencyMs) await sleep(venue.latencyMs);
    response.writeHead(reply.status ?? 200, { 'content-type': 'application/json', ...reply.headers });
    response.end(typeof reply.body === 'object' ? JSON.stringify(reply.body) : reply.body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  // Clients are shared by address, and a port may come round again, so each server gets a path of its own.
  const baseUrl = `http://127.0.0.1:${server.address().port}/${path}`;

  const venue = {
    /** How long each reply is on its way. */
    latencyMs: 0,
    /** Called with each request once the venue has acted on it. */
    afterAnswer: undefined,
    settings: { id, market, baseUrl },
    secrets: SECRETS,
    book,
    requests,
    limits,
    byHand: byHand(book),

    /** Changes a symbol's `tick`, `step` or `maxQuantity`, in coins. With `halted` it stays listed and takes no order. */
    changeRules(rules, base = 'BTC') {
      tape.changedRules[base] = { ...tape.changedRules[base], ...rules };
    },

    /** Cancels the symbol's orders and takes it off the list. Every request about it is then refused. */
    delist(base = 'BTC') {
      book.cancelAll(base);
      tape.bases = tape.bases.filter((listed) => listed !== base);
    },

    /** Refuses requests for so long by the venue's clock, with Retry-After. */
    throttle(seconds, { match = /./, status = 429 } = {}) {
      throttling = { until: clock.now() + seconds * 1000, match, status };
    },

    /** Refuses market orders for the price limit, until it is called with `false`. Stops are still taken. */
    limitPrice(limited = true) {
      book.pastPriceLimit = limited;
    },

    setPrice(price, base = 'BTC') {
      tape.setPrice(base, price);
      book.triggerStops(base, dialect.stopsPlaceOrders(market));
    },

    /**
     * Fails requests whose "METHOD /path" matches, `times` times after letting `skip` through: with `status` and `body`,
     * with one of the venue's own refusals (`refuse: 'funds'`), by dropping the connection (`drop`) or by stalling
     * after the headers (`stall`). With `handled`, the venue acts on the request first, and only its reply is lost.
     */
    failNext({ match = /./, times = 1, skip = 0, ...how }) {
      faults.push({ match, times, skip, ...how });
      return faults.at(-1);
    },

    async close() {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
  return venue;
}
