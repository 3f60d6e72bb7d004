import { MemoryStore } from '../../src/adapters/memory/memory-store.js';
import { ExchangeError } from '../../src/domain/errors.js';
import { HOUR_MS } from '../../src/domain/time.js';
import { RULES } from './venue.js';

const RECEIVE_WINDOW_MS = 10_000;
const TIMEOUT_MS = 10_000;

export class StoreFault extends Error {}

/** The way to or from a service. The worker may stall on it for longer than any lease, or die. */
function travel({ scheduler, chaos }, mostMs) {
  if (chaos.fault('crash')) return scheduler.crash();
  return scheduler.sleep(chaos.fault('stall') ? chaos.integer(15_000, 120_000) : chaos.integer(1, mostMs));
}

/** `onWrite` sees every write that takes effect. `items` is the same store without the faults. */
export function faultyStore(world, onWrite) {
  const { scheduler, chaos } = world;
  const items = new MemoryStore();
  const read = (method) => async (collection, argument) => {
    // Only the trading items are raced for.
    if (collection.name === 'account' || collection.name === 'execution') await travel(world, 20);
    if (chaos.fault('store_error')) throw new StoreFault('the read failed');
    return items[method](collection, argument);
  };
  const write = (method) => async (collection, key, value, version) => {
    await travel(world, 20);
    if (chaos.fault('store_error')) throw new StoreFault('the write failed');
    const result = await items[method](collection, key, value, version);
    if (result === false) return false;
    onWrite(collection.name, value);
    if (chaos.fault('crash')) await scheduler.crash();
    if (chaos.fault('store_reply_lost')) throw new StoreFault('the reply was lost');
    return result && !(collection.name === 'account' && chaos.fault('write_repeated'));
  };
  const store = { get: read('get'), gather: read('gather'), list: read('list'), backOff: () => travel(world, 50) };
  return { items, store: { ...store, put: write('put'), set: write('set'), remove: write('remove') } };
}

export function faultyExchange(world) {
  const { scheduler, chaos, venue } = world;
  let downUntil = 0;
  const isDown = () => {
    if (chaos.fault('outage')) downUntil = scheduler.time + chaos.integer(20_000, 200_000);
    return chaos.active && scheduler.time < downUntil;
  };
  const query =
    (answer) =>
    async (...parameters) => {
      await scheduler.sleep(chaos.integer(1, 150));
      if (isDown() || chaos.fault('query_failed')) throw new ExchangeError('the query failed');
      const result = answer(...parameters);
      await travel(world, 150);
      return result;
    };
  const timeOut = () => scheduler.sleep(TIMEOUT_MS).then(() => ({ outcome: 'unresolved', message: 'timed out' }));
  const since = (rows) => (symbol, time) => rows.filter((row) => row.symbol === symbol && row.time > time);

  return {
    receiveWindowMs: RECEIVE_WINDOW_MS,
    prepare: async () => {},
    async send(request, sendBy) {
      const verdict = scheduler.worker.tag;
      await travel(world, 150);
      if (scheduler.time > sendBy) return { outcome: 'rejected', cause: 'expired', message: 'not signed in time' };
      if (isDown() || chaos.fault('request_lost')) return timeOut();
      if (chaos.fault('request_late')) {
        scheduler.after(chaos.integer(1000, RECEIVE_WINDOW_MS), () => venue.place(request, verdict));
        return chaos.chance(0.5) ? timeOut() : { outcome: 'unresolved', message: 'bad gateway' };
      }
      const cause = venue.place(request, verdict);
      if (chaos.fault('reply_lost')) return timeOut();
      await travel(world, 150);
      return cause ? { outcome: 'rejected', cause, message: cause } : { outcome: 'accepted' };
    },
    lookup: query(({ clientId }) => venue.lookup(clientId)),
    cancel: query(({ clientId }) => {
      if (!chaos.fault('cancel_lost')) venue.cancel(clientId);
      else if (chaos.chance(0.5)) scheduler.after(chaos.integer(1000, 60_000), () => venue.cancel(clientId));
    }),
    openOrders: query((symbol) => venue.openOrders(symbol)),
    holding: query((symbol) => venue.holding(symbol)),
    freeQuote: query(() => venue.freeQuote()),
    funding: query(since(venue.payments)),
    fills: query(since(venue.fills)),
  };
}

/** The venue's prices, with indicators that give each symbol the regime it was dealt. */
export function scriptedMarket({ scheduler, chaos, venue, trending }) {
  const lastClose = () => Math.floor(scheduler.time / HOUR_MS) * HOUR_MS;
  const candles = async (symbol, from) => {
    const close = venue.prices[symbol];
    const candle = { time: lastClose() - HOUR_MS, open: close, high: close, low: close, close, volume: 1 };
    return lastClose() > from ? [candle] : [];
  };
  return {
    timeframe: '1h',
    candles,
    path: async (symbol, from) => ({ timeframe: '1h', candles: await candles(symbol, from) }),
    async reading(symbol) {
      const close = venue.prices[symbol];
      const trend = { adx: trending.has(symbol) ? 35 : 15, plus_di: 30, minus_di: 15 };
      return {
        closeTime: lastClose(),
        facts: { close, atr: close * 0.005, atr_pct: 0.5, volatility_ratio: 1, ...trend },
      };
    },
    async quote(symbol) {
      if (chaos.fault('query_failed')) throw new ExchangeError('the quote failed');
      return { bid: venue.prices[symbol], ask: venue.prices[symbol], time: scheduler.time };
    },
    instrument: async () => RULES,
    fundingRates: async () => [],
  };
}
