import { ReplayClock } from '../../src/adapters/clock/clocks.js';
import { MemoryStore } from '../../src/adapters/memory/memory-store.js';
import { createPaperExchange } from '../../src/adapters/paper/paper-exchange.js';
import { parseSettings } from '../../src/config/parse-settings.js';
import { gateEntry } from '../../src/domain/risk/gates.js';
import { HOUR_MS, MINUTE_MS } from '../../src/domain/time.js';
import { TCA, TRADES } from '../../src/ports/collections.js';
import { readAccount } from '../../src/steps/trading/account-item.js';
import { executePlan } from '../../src/steps/trading/execute-plan.js';
import { reconcile } from '../../src/steps/trading/reconcile.js';

export const BTC = 'BTC/USDT';
/** 08:00 in Shanghai. */
export const START = Date.UTC(2025, 6, 11);

/** The trading steps on the given ports, with shorthands for plans and for what came of them. */
export function trader(ports) {
  const { settings, store, market, clock } = ports;
  const notices = [];
  let ids = 0;
  let plans = 0;
  const context = {
    installation: 'abcd1234',
    accountKey: 'test',
    notifier: { notify: (notice) => notices.push(notice), flush: async () => {} },
    uniqueId: () => `w${++ids}`,
    ...ports,
  };
  const values = async (collection) => (await store.list(collection)).map(({ value }) => value);
  const position = async (symbol = BTC) => (await readAccount(store)).positions[symbol];

  async function planFor(symbol) {
    const id = `20250711-${String(++plans).padStart(3, '0')}`;
    const { bid } = await market.quote(symbol);
    const decidedAt = clock.now();
    return {
      id,
      symbol,
      decidedAt,
      decisionPrice: bid,
      expiresAt: decidedAt + 15 * MINUTE_MS,
      intent: null,
      positionId: null,
    };
  }

  /** By default a ranging long at confidence 72, so with a 3% stop, and a target 12% away. */
  async function entryPlan({ symbol = BTC, ...terms } = {}) {
    const plan = await planFor(symbol);
    const price = plan.decisionPrice;
    const target = Math.round(price * (terms.side === 'short' ? 0.88 : 1.12));
    const intent = {
      side: 'long',
      confidence: 72,
      target,
      regime: 'RANGING',
      atr: 0,
      reason: 'Support held.',
      ...terms,
    };
    const [account, instrument] = [await readAccount(store), await market.instrument(symbol)];
    return {
      ...plan,
      intent,
      action: gateEntry(intent, { symbol, price, account, instrument, settings, now: clock.now() }),
    };
  }

  async function exitPlan(symbol = BTC) {
    return {
      ...(await planFor(symbol)),
      action: { kind: 'exit', proposal: null },
      positionId: (await position(symbol)).id,
    };
  }

  return {
    ...context,
    context,
    notices,
    entryPlan,
    exitPlan,
    position,
    execute: (plan) => executePlan(context, plan),
    enter: async (terms) => executePlan(context, await entryPlan(terms)),
    exit: async (symbol) => executePlan(context, await exitPlan(symbol)),
    reconcile: (symbol = BTC) => reconcile(context, symbol),
    account: () => readAccount(store),
    trades: () => values(TRADES),
    costs: () => values(TCA),
    alerts: () => notices.filter(({ kind }) => kind === 'alert').map(({ code }) => code),
  };
}

/** Hourly candles that the test writes as it goes. The price starts at 100. */
function handMarket(clock, rules) {
  const closed = [];
  const between = (from, to) => closed.filter(({ time }) => time + HOUR_MS > from && time + HOUR_MS <= to);
  const market = {
    timeframe: '1h',
    price: 100,
    atr: 1,
    rates: [],
    /** Ends the hour that is running with this candle. */
    candle(open, high, low, close) {
      const time = Math.floor(clock.time / HOUR_MS) * HOUR_MS;
      closed.push({ time, open, high, low, close, volume: 1 });
      clock.time = time + HOUR_MS;
      market.price = close;
    },
    reading: async () => ({
      closeTime: Math.floor(clock.time / HOUR_MS) * HOUR_MS,
      facts: { close: market.price, atr: market.atr },
    }),
    candles: async (_symbol, from, to) => between(from, to),
    path: async (_symbol, from, to) => ({ timeframe: '1h', candles: between(from, to) }),
    quote: async () => ({ bid: market.price, ask: market.price, time: clock.time }),
    instrument: async () => ({
      quantityStep: '1',
      priceStep: '0.01',
      minQuantity: '1',
      maxQuantity: null,
      minNotional: '5',
      ...rules,
    }),
    fundingRates: async (_symbol, from, to) => market.rates.filter(({ knownAt }) => knownAt > from && knownAt <= to),
  };
  return market;
}

/** On paper with whole coins and no slippage, so an entry is 31 coins at 100 and sums can be done by hand. */
export function paperTrader({ exchange: terms, rules, store = new MemoryStore(), ...more } = {}) {
  const settings = parseSettings({ exchange: { slippageBps: 0, ...terms }, ...more });
  const clock = new ReplayClock(START);
  const ports = { settings, store, clock, market: handMarket(clock, rules) };
  const paper = createPaperExchange(ports);
  const sent = [];
  const send = (order, sendBy) => {
    sent.push(order);
    return paper.send(order, sendBy);
  };
  // A test replaces methods of `exchange` to make faults, and reaches the truth through `paper`.
  return { ...trader({ ...ports, exchange: { ...paper, send } }), paper, sent };
}
