import type Big from 'big.js';
import { dec, roundToStep, toDecimal } from '../../domain/decimal.js';
import { messageOf } from '../../domain/errors.js';
import type { Instrument } from '../../domain/market/instrument.js';
import type { OrderRequest, OrderState, Rejection, SendResult } from '../../domain/orders/order.js';
import type { Exchange } from '../../ports/exchange.js';
import { updateItem } from '../../ports/update-item.js';
import { checkStop, fundUntil, type PaperPorts } from './catch-up.js';
import { filled, NEW_PAPER_SYMBOL, PAPER, type PaperOrder, type PaperSymbol, withOrder } from './paper-symbol.js';
import { reaches } from './stop-trigger.js';

function rejected(cause: Rejection['cause'], message: string): Rejection {
  return { outcome: 'rejected', cause, message };
}

function wouldTrigger(price: number): Rejection {
  return rejected('would_trigger', `a stop at ${price} would trigger at once`);
}

function unresolved(error: unknown): SendResult {
  return { outcome: 'unresolved', message: messageOf(error) };
}

function isOpen({ status }: PaperOrder): boolean {
  return status === 'open';
}

function stateOf({ status, venueId, filled, price, fee, time, stop }: PaperOrder): OrderState {
  const cost = filled === '0' ? '0' : dec(filled).times(price).toFixed();
  return {
    status,
    venueId,
    filled,
    cost,
    feeQuote: fee,
    feeBase: '0',
    time,
    ...(stop && { stopPrice: toDecimal(stop.price) }),
  };
}

function breaksRules({ quantity }: OrderRequest, price: number, rules: Instrument, exempt: boolean): boolean {
  const amount = dec(quantity);
  if (amount.lte(0) || !roundToStep(amount, rules.quantityStep, 'down').eq(amount)) return true;
  if (rules.maxQuantity !== null && amount.gt(rules.maxQuantity)) return true;
  return !exempt && (amount.lt(rules.minQuantity) || amount.times(price).lt(rules.minNotional));
}

/** A venue with no money behind it, on any market's prices. It starts with `capital` in the quote currency. */
export function createPaperExchange(ports: PaperPorts): Exchange {
  const { settings, store, market, clock } = ports;
  const spot = settings.exchange.market === 'spot';
  const leverage = spot ? 1 : settings.exchange.leverage;

  /** The symbol as of now, with one more change. */
  function current(symbol: string, change?: (paper: PaperSymbol) => Promise<PaperSymbol>): Promise<PaperSymbol> {
    return updateItem(store, PAPER, symbol, NEW_PAPER_SYMBOL, async (stored) => {
      let caughtUp = stored;
      for (const order of stored.orders.filter(isOpen)) caughtUp = await checkStop(ports, symbol, caughtUp, order);
      return change ? change(caughtUp) : caughtUp;
    });
  }

  async function freeQuote(): Promise<Big> {
    let free = dec(settings.capital);
    for (const { value } of await store.list(PAPER)) {
      const worth = dec(value.holding).times(value.lastPrice);
      free = free.plus(value.cash).plus(worth).minus(worth.abs().div(leverage));
    }
    return free;
  }

  async function refusal(order: OrderRequest, paper: PaperSymbol, price: number): Promise<Rejection | null> {
    const { side, quantity, stopPrice, reduceOnly } = order;
    if (breaksRules(order, Number(stopPrice ?? price), await market.instrument(order.symbol), reduceOnly && !spot)) {
      return rejected('size', `${quantity} is not a size that the exchange allows`);
    }
    if (stopPrice !== null && reaches({ side, price: Number(stopPrice) }, price)) {
      return wouldTrigger(Number(stopPrice));
    }
    if (spot && side === 'sell') {
      const free = paper.orders.reduce(
        (left, o) => (o.status === 'open' ? left.minus(o.quantity) : left),
        dec(paper.holding),
      );
      return free.lt(quantity) ? rejected('funds', `only ${free.toFixed()} is free to sell`) : null;
    }
    if (reduceOnly) {
      const reducible = Number(paper.holding) * (side === 'sell' ? 1 : -1) > 0;
      return reducible ? null : rejected('other', 'there is no position to reduce');
    }
    const { feeBps, slippageBps } = settings.exchange;
    const needed = Number(quantity) * price * (1 + slippageBps / 10_000) * (1 / leverage + feeBps / 10_000);
    return (await freeQuote()).lt(needed) ? rejected('funds', 'the paper balance is too small') : null;
  }

  async function place(request: OrderRequest, sendBy: number): Promise<SendResult> {
    const { clientId, symbol, side, quantity, stopPrice, reduceOnly } = request;
    let result: SendResult = { outcome: 'accepted' };
    await current(symbol, async (before) => {
      // A write that was repeated after a lost reply finds its own order.
      if (before.orders.some((order) => order.clientId === clientId)) return before;
      const paper = stopPrice === null ? await fundUntil(ports, symbol, before, clock.now()) : before;
      const quote = await market.quote(symbol);
      const price = side === 'buy' ? quote.ask : quote.bid;
      const refused = await refusal(request, paper, price);
      const time = clock.now();
      result = time > sendBy ? rejected('expired', 'the order came too late') : (refused ?? { outcome: 'accepted' });
      if (result.outcome === 'rejected') return paper;
      const counted = { ...paper, orderCount: paper.orderCount + 1 };
      const stop = stopPrice === null ? null : { price: Number(stopPrice), checkedTo: time };
      const unfilled = { status: 'open', filled: '0', price: '0', fee: '0' } as const;
      const order = {
        clientId,
        venueId: String(counted.orderCount),
        side,
        quantity,
        reduceOnly,
        time,
        stop,
        ...unfilled,
      };
      return stop ? withOrder(counted, order) : filled(counted, order, price, time, settings.exchange);
    });
    return result;
  }

  async function amend({ clientId, symbol, side, stopPrice }: OrderRequest): Promise<SendResult> {
    let result: SendResult = { outcome: 'accepted' };
    await current(symbol, async (paper) => {
      const order = paper.orders.find((candidate) => candidate.clientId === clientId && isOpen(candidate));
      const { bid, ask, time } = await market.quote(symbol);
      const stop = { price: Number(stopPrice), checkedTo: time };
      if (!order) result = rejected('other', 'the stop is no longer open');
      else if (reaches({ side, price: stop.price }, side === 'buy' ? ask : bid)) result = wouldTrigger(stop.price);
      else return withOrder(paper, { ...order, stop, time });
      return paper;
    });
    return result;
  }

  return {
    receiveWindowMs: 5000,
    stopMove: 'amend',
    accountId: async () => null,
    maintenanceMargin: async () => 0,
    prepare: async () => undefined,
    send: (order, sendBy) => place(order, sendBy).catch(unresolved),
    amend: (stop) => amend(stop).catch(unresolved),
    async lookup({ clientId, symbol }) {
      const order = (await current(symbol)).orders.findLast((candidate) => candidate.clientId === clientId);
      return order ? stateOf(order) : null;
    },
    async cancel({ clientId, symbol }) {
      await current(symbol, async (paper) => {
        const order = paper.orders.find((candidate) => candidate.clientId === clientId && candidate.status === 'open');
        return order ? withOrder(paper, { ...order, status: 'done', time: clock.now() }) : paper;
      });
    },
    async openOrders(symbol) {
      const { orders } = await current(symbol);
      return orders.filter(isOpen).map(({ clientId, venueId, side, quantity, stop }) => ({
        clientId,
        venueId,
        symbol,
        kind: 'stop',
        side,
        quantity,
        stopPrice: stop && toDecimal(stop.price),
      }));
    },
    holding: async (symbol) => (await current(symbol)).holding,
    freeQuote: async () => (await freeQuote()).toFixed(),
    async funding(symbol, since) {
      const { payments } = await current(symbol, (paper) => fundUntil(ports, symbol, paper, clock.now()));
      return payments.filter(({ time }) => time > since);
    },
    async fills(symbol, since) {
      return (await current(symbol)).orders
        .filter(({ filled, time }) => time > since && Number(filled) > 0)
        .map(({ venueId, time, side, filled, price, fee }) => ({
          venueId,
          time,
          side,
          quantity: filled,
          price,
          feeQuote: fee,
        }))
        .sort((a, b) => a.time - b.time);
    },
  };
}
