import type Big from 'big.js';
import { dec, roundToStep } from '../../domain/decimal.js';
import { BusyError, messageOf } from '../../domain/errors.js';
import type { Instrument } from '../../domain/market/instrument.js';
import type { OrderRequest, OrderState, SendResult } from '../../domain/orders/order.js';
import type { Exchange } from '../../ports/exchange.js';
import { ABSENT } from '../../ports/store.js';
import { checkStop, fundUntil, type PaperPorts } from './catch-up.js';
import { EMPTY_BOOK, filled, PAPER, type PaperBook, type PaperOrder, withOrder } from './paper-book.js';
import { reaches } from './stop-trigger.js';

const MOST_ATTEMPTS = 50;

type Rejection = Extract<SendResult, { outcome: 'rejected' }>;

function rejected(cause: Rejection['cause'], message: string): Rejection {
  return { outcome: 'rejected', cause, message };
}

function isOpen({ status }: PaperOrder): boolean {
  return status === 'open';
}

function stateOf({ status, venueId, filled, price, fee, time }: PaperOrder): OrderState {
  const cost = filled === '0' ? '0' : dec(filled).times(price).toFixed();
  return { status, venueId, filled, cost, feeQuote: fee, feeBase: '0', time };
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

  /** The book as of now, with one more change. */
  async function current(symbol: string, change?: (book: PaperBook) => Promise<PaperBook>): Promise<PaperBook> {
    for (let attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
      const entry = await store.get(PAPER, symbol);
      const stored = entry?.value ?? EMPTY_BOOK;
      let caughtUp = stored;
      for (const order of stored.orders.filter(isOpen)) caughtUp = await checkStop(ports, symbol, caughtUp, order);
      const book = change ? await change(caughtUp) : caughtUp;
      if (book === stored || (await store.put(PAPER, symbol, book, entry?.version ?? ABSENT))) return book;
    }
    throw new BusyError(`Too many workers are trading ${symbol} on paper. Try again.`);
  }

  async function freeQuote(): Promise<Big> {
    let free = dec(settings.capital);
    for (const { value } of await store.list(PAPER)) {
      const worth = dec(value.holding).times(value.lastPrice);
      free = free.plus(value.cash).plus(worth).minus(worth.abs().div(leverage));
    }
    return free;
  }

  async function refusal(order: OrderRequest, book: PaperBook, price: number): Promise<Rejection | null> {
    const { side, quantity, stopPrice, reduceOnly } = order;
    if (breaksRules(order, Number(stopPrice ?? price), await market.instrument(order.symbol), reduceOnly && !spot)) {
      return rejected('size', `${quantity} is not a size that the exchange allows`);
    }
    if (stopPrice !== null && reaches({ side, price: Number(stopPrice) }, price)) {
      return rejected('would_trigger', `a stop at ${stopPrice} would trigger at once`);
    }
    if (spot && side === 'sell') {
      const free = book.orders.reduce(
        (left, o) => (o.status === 'open' ? left.minus(o.quantity) : left),
        dec(book.holding),
      );
      return free.lt(quantity) ? rejected('funds', `only ${free.toFixed()} is free to sell`) : null;
    }
    if (reduceOnly) {
      const reducible = Number(book.holding) * (side === 'sell' ? 1 : -1) > 0;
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
      const book = stopPrice === null ? await fundUntil(ports, symbol, before, clock.now()) : before;
      const quote = await market.quote(symbol);
      const price = side === 'buy' ? quote.ask : quote.bid;
      const refused = await refusal(request, book, price);
      const time = clock.now();
      result = time > sendBy ? rejected('expired', 'the order came too late') : (refused ?? { outcome: 'accepted' });
      if (result.outcome === 'rejected') return book;
      const counted = { ...book, orderCount: book.orderCount + 1 };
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

  return {
    receiveWindowMs: 5000,
    prepare: async () => undefined,
    send: (order, sendBy) =>
      place(order, sendBy).catch((error) => ({ outcome: 'unresolved', message: messageOf(error) })),
    async lookup({ clientId, symbol }) {
      const order = (await current(symbol)).orders.findLast((candidate) => candidate.clientId === clientId);
      return order ? stateOf(order) : null;
    },
    async cancel({ clientId, symbol }) {
      await current(symbol, async (book) => {
        const order = book.orders.find((candidate) => candidate.clientId === clientId && candidate.status === 'open');
        return order ? withOrder(book, { ...order, status: 'done', time: clock.now() }) : book;
      });
    },
    async openOrders(symbol) {
      const { orders } = await current(symbol);
      return orders.filter(isOpen).map(({ clientId }) => ({ clientId, symbol, kind: 'stop' }));
    },
    holding: async (symbol) => (await current(symbol)).holding,
    freeQuote: async () => (await freeQuote()).toFixed(),
    async funding(symbol, since) {
      const { payments } = await current(symbol, (book) => fundUntil(ports, symbol, book, clock.now()));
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
