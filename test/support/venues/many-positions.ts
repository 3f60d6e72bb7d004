import { setTimeout as sleep } from 'node:timers/promises';
import { MemoryStore } from '../../../src/adapters/memory/memory-store.js';
import { parseSettings } from '../../../src/config/parse-settings.js';
import { NEW_ACCOUNT } from '../../../src/domain/account/account.js';
import { gateEntry } from '../../../src/domain/risk/gates.js';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '../../../src/domain/time.js';
import { ACCOUNT, ACCOUNT_KEY } from '../../../src/ports/collections.js';
import { watchMarket } from '../../../src/steps/monitor/watch-market.js';
import { closePositions } from '../../../src/steps/trading/close-positions.js';
import { executePlan } from '../../../src/steps/trading/execute-plan.js';
import { createExchange } from '../../../src/wiring/exchange.js';
import { createMarket } from '../../../src/wiring/market.js';
import { testContext } from '../context.js';
import { throttledTable } from '../throttled-table.js';
import { NOW } from './account.js';
import { MIN_NOTIONAL, sum } from './book.js';
import { startVenue } from './venue.js';

const PRICE = 3000;
const VENUE_LATENCY_MS = 25;
const TABLE_LATENCY_MS = 5;

/** Runs at the real rate from `start`, and can be put forward. */
function runningClock(start) {
  let offsetMs = start - performance.now();
  return {
    now: () => Math.floor(performance.now() + offsetMs),
    sleep,
    skip(ms) {
      offsetMs += ms;
    },
  };
}

/** From the venue's own books, each spell in which a position had no stop for all of it, with the requests made about it. */
function watchGaps(venue, bases) {
  const { book } = venue;
  const gaps = [];
  const open = new Map();
  const held = (base) => (book.spot ? book.balance(base) : book.position(base));
  const isDust = (quantity) => quantity.times(PRICE).lt(MIN_NOTIONAL);
  venue.afterAnswer = ({ url, body, route, method }) => {
    const base = bases.find((base) => new RegExp(`${base}-?USDT`).test(url + body));
    open.get(base)?.routes.push(route);
    if (method === 'GET') return;
    for (const each of base ? [base] : bases) {
      const covered = sum(book.open(each).flatMap((order) => (order.stopPrice ? [order.quantity] : [])));
      const isBare = !isDust(held(each).minus(covered));
      const gap = open.get(each);
      if (isBare && !gap)
        open.set(each, gaps[gaps.push({ from: performance.now(), ms: Number.POSITIVE_INFINITY, routes: [] }) - 1]);
      if (!isBare && gap) {
        gap.ms = performance.now() - gap.from;
        open.delete(each);
      }
    }
  };
  return { gaps, stillHeld: () => bases.filter((base) => !isDust(held(base))) };
}

/** Opens each position by the production steps, in memory and skipping every wait. */
async function enterAll(context) {
  const { settings } = context;
  const clock = { now: context.clock.now, sleep: async (ms) => context.clock.skip(ms) };
  const store = new MemoryStore();
  const intent = {
    side: 'long',
    confidence: 72,
    target: 1.12 * PRICE,
    regime: 'TRENDING',
    atr: 15,
    reason: 'A trend.',
  };
  for (const [index, symbol] of settings.symbols.entries()) {
    // A connection each, since one that serves many symbols spaces its reads in real time.
    const parts = { ...context, clock, store, market: createMarket(settings, clock) };
    const trading = { ...parts, exchange: createExchange(parts) };
    const [now, instrument] = [clock.now(), await parts.market.instrument(symbol)];
    const action = gateEntry(intent, { symbol, price: PRICE, account: NEW_ACCOUNT, instrument, settings, now });
    const timing = { decidedAt: now, decisionPrice: PRICE, expiresAt: now + 15 * MINUTE_MS };
    const id = `20250711-${String(index + 1).padStart(3, '0')}`;
    const done = await executePlan(trading, {
      id,
      symbol,
      action: { ...action, quantity: '0.1' },
      intent,
      positionId: null,
      ...timing,
    });
    if (done.kind !== 'enter') throw new Error(`No entry on ${symbol}: ${JSON.stringify(done)}`);
  }
  return (await store.get(ACCOUNT, ACCOUNT_KEY)).value;
}

/**
 * `count` longs on a venue that enforces its real rate limits, with the account in a table that throttles at 1,000 units
 * a second. All the stops then trail in one pass of the monitor, and `close --all` follows a minute later. Both run in
 * real time, each with a new connection.
 */
export async function trailAndCloseMany(options, count = 50) {
  const bases = Array.from({ length: count }, (_, index) => `C${String(index).padStart(2, '0')}X`);
  // Today, because ccxt asks OKX's slower archive for candles that are old by the machine's own clock.
  const clock = runningClock(Math.floor(Date.now() / DAY_MS) * DAY_MS + (NOW % DAY_MS));
  const coins = Object.fromEntries(bases.map((base) => [base, PRICE]));
  const venue = await startVenue({ ...options, clock, coins, rateLimits: true });
  const table = await throttledTable({ latencyMs: TABLE_LATENCY_MS });
  try {
    const settings = parseSettings({
      symbols: bases.map((base) => `${base}/USDT`),
      capital: 100_000,
      exchange: { ...venue.settings, mode: 'live', slippageBps: 0 },
    });
    const store = table.storeFor('many');
    const base = {
      ...testContext(),
      settings,
      secrets: venue.secrets,
      store,
      clock,
      market: createMarket(settings, clock),
    };
    await store.set(ACCOUNT, ACCOUNT_KEY, await enterAll(base));
    venue.latencyMs = VENUE_LATENCY_MS;
    const stops = () => bases.map((base) => venue.book.open(base).map(({ stopPrice }) => stopPrice));

    async function measure(work) {
      const { gaps, stillHeld } = watchGaps(venue, bases);
      const [before, startedAt, requestsBefore] = [{ ...table.counts }, clock.now(), venue.requests.length];
      const outcome = await work({ ...base, exchange: createExchange(base) });
      const requests = venue.requests.slice(requestsBefore);
      const lastOrderAt = Math.max(
        ...venue.book.orders.map((order) => (order.status === 'cancelled' ? 0 : order.updatedAt)),
      );
      return {
        outcome,
        gaps,
        requests,
        stops: stops(),
        stillHeld: stillHeld(),
        account: (await store.get(ACCOUNT, ACCOUNT_KEY)).value,
        totalMs: clock.now() - startedAt,
        lastOrderMs: lastOrderAt - startedAt,
        table: Object.fromEntries(Object.entries(table.counts).map(([name, value]) => [name, value - before[name]])),
      };
    }

    const entered = stops();
    for (const base of bases) venue.setPrice(1.1 * PRICE, base);
    clock.skip(9 * HOUR_MS);
    const trail = await measure((context) => watchMarket(context, { send: async () => {} }));
    clock.skip(MINUTE_MS);
    const close = await measure((context) => closePositions(context, { all: true }));
    return { entered, trail, close, alerts: base.notices.filter(({ kind }) => kind === 'alert') };
  } finally {
    await Promise.all([venue.close(), table.close()]);
  }
}
