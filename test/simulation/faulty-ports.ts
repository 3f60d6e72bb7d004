import { ExchangeError, ThrottledError } from '../../src/domain/errors.js';
import { HOUR_MS } from '../../src/domain/time.js';

const RECEIVE_WINDOW_MS = 10_000;
const TIMEOUT_MS = 10_000;

/** The way to or from a service. The worker may stall on it for longer than any lease, or die. */
export function travel({ scheduler, chaos }, mostMs) {
  if (chaos.fault('crash')) return scheduler.crash();
  return scheduler.sleep(chaos.fault('stall') ? chaos.integer(15_000, 120_000) : chaos.integer(1, mostMs));
}

export function faultyExchange(world) {
  const { scheduler, chaos, referee } = world;
  const venueOfKey = () => (scheduler.worker.wrongKey ? world.otherVenue : world.venue);
  let [downUntil, throttledUntil] = [0, 0];
  const isDown = () => {
    if (chaos.fault('outage')) downUntil = scheduler.time + chaos.integer(20_000, 200_000);
    return chaos.active && scheduler.time < downUntil;
  };
  const isThrottled = () => {
    if (chaos.fault('throttled')) throttledUntil = scheduler.time + chaos.pick([1000, 5000, 20_000, 130_000]);
    return chaos.active && scheduler.time < throttledUntil;
  };
  const query =
    (answer) =>
    async (about, ...parameters) => {
      const symbol = about.symbol ?? about;
      await scheduler.sleep(chaos.integer(1, 150));
      const failure = isThrottled()
        ? new ThrottledError('too many requests', throttledUntil)
        : (isDown() || chaos.fault('query_failed')) && new ExchangeError('the query failed');
      if (failure && world.venue.openOrders(symbol).some(({ byHand }) => byHand)) referee.excuse(symbol);
      if (failure) throw failure;
      const result = answer(venueOfKey(), about, ...parameters);
      await travel(world, 150);
      return result;
    };
  const timeOut = () => scheduler.sleep(TIMEOUT_MS).then(() => ({ outcome: 'unresolved', message: 'timed out' }));
  const since = (rows) => (venue, symbol, time) =>
    venue[rows].filter((row) => row.symbol === symbol && row.time > time);

  /** A request that changes an order. `act` returns the cause of a rejection, or null. */
  const command = (act) => async (request, sendBy) => {
    const [verdict, venue] = [scheduler.worker.tag, venueOfKey()];
    await travel(world, 150);
    if (scheduler.time > sendBy) {
      referee.excuse(request.symbol);
      return { outcome: 'rejected', cause: 'expired', message: 'not signed in time' };
    }
    if (isThrottled()) return { outcome: 'throttled', retryAt: throttledUntil, message: 'too many requests' };
    if (isDown() || chaos.fault('request_lost')) {
      referee.excuse(request.symbol);
      return timeOut();
    }
    referee.check(venue === world.venue, "nothing is sent to another account's coins", request.symbol);
    if (chaos.fault('request_late')) {
      referee.excuse(request.symbol);
      scheduler.after(chaos.integer(1000, RECEIVE_WINDOW_MS), () => act(venue, request, verdict));
      return chaos.chance(0.5) ? timeOut() : { outcome: 'unresolved', message: 'bad gateway' };
    }
    const cause = act(venue, request, verdict);
    if (chaos.fault('power_cut')) await world.cutPower();
    if (chaos.fault('reply_lost')) return timeOut();
    await travel(world, 150);
    return cause ? { outcome: 'rejected', cause, message: cause } : { outcome: 'accepted' };
  };

  return {
    receiveWindowMs: RECEIVE_WINDOW_MS,
    stopMove: world.venue.stopMove,
    accountId: async () => venueOfKey().accountId,
    maintenanceMargin: async () => 0.01,
    prepare: async () => {},
    send: command((venue, request, verdict) => venue.place(request, verdict)),
    amend: command((venue, stop) => venue.amend(stop)),
    lookup: query((venue, { clientId }) => venue.lookup(clientId)),
    cancel: query((venue, { clientId }) => {
      if (!chaos.fault('cancel_lost')) venue.cancel(clientId);
      else if (chaos.chance(0.5)) scheduler.after(chaos.integer(1000, 60_000), () => venue.cancel(clientId));
    }),
    openOrders: query((venue, symbol) => venue.openOrders(symbol).map((order) => ({ ...order }))),
    holding: query((venue, symbol) => venue.holding(symbol)),
    freeQuote: query((venue) => venue.freeQuote()),
    funding: query(since('payments')),
    fills: query(since('fills')),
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
  let listed = { ...venue.rules };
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
    /** The list is out of date until it is asked for afresh, or the faults have ended. */
    async instrument(symbol, fresh) {
      if (fresh || !chaos.active) listed = { ...venue.rules };
      return listed[symbol];
    },
    fundingRates: async () => [],
  };
}
