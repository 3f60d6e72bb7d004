import type Big from 'big.js';
import { type Decimal, dec, roundToStep, toDecimal } from '../../domain/decimal.js';
import { messageOf } from '../../domain/errors.js';
import { type Instrument, splitSymbol } from '../../domain/market/instrument.js';
import { isDone, type RehearsalOrders, type SentOrder } from './rehearsal-orders.js';

const ROUNDS = 3;
/** No fee takes more than this share of an entry's coins. */
const MOST_FEE = 0.01;

/** The symbol before the first order. */
export interface Outset {
  instrument: Instrument;
  holding: Decimal;
}

export interface Remains {
  /** What the user must see to, one line each. */
  left: string[];
  /** Coins that a fee left under the step. They cannot be sold. */
  dust: Decimal;
  /** The last failure on the way. */
  problem: string | null;
}

/** The coins that are the rehearsal's. They are sold only when that is `sure`. */
interface Held {
  coins: Big;
  sure: boolean;
}

function isSettled({ state }: SentOrder): boolean {
  return state !== undefined && isDone(state);
}

/**
 * Takes back whatever the rehearsal did. A lookup may be the very thing that is broken, so the open orders and the
 * balance serve as well. Whatever they leave in doubt is reported and not sold.
 */
class CleanUp {
  #problem: string | null = null;
  /** Stops that the list of open orders no longer had after they were cancelled. */
  readonly #unlisted = new Set<SentOrder>();
  #held: Held = { coins: dec(0), sure: false };

  constructor(
    private readonly orders: RehearsalOrders,
    private readonly outset: Outset,
  ) {}

  get #stops(): SentOrder[] {
    return this.orders.sent.filter(
      (order) => order.request.kind === 'stop' && !isSettled(order) && !this.#unlisted.has(order),
    );
  }

  get #sellable(): Big {
    return roundToStep(this.#held.coins, this.outset.instrument.quantityStep, 'down');
  }

  get #isFlat(): boolean {
    return this.#held.sure && this.#sellable.lte(0);
  }

  #attempt<T>(work: Promise<T>): Promise<T | undefined> {
    return work.catch((error: unknown) => {
      this.#problem = messageOf(error);
      return undefined;
    });
  }

  async #waitUntilVisible(sent: SentOrder[]): Promise<void> {
    const { orders } = this;
    await orders.pause(Math.max(...sent.map(({ visibleBy }) => visibleBy)) - orders.ports.clock.now());
  }

  async #cancelStops(): Promise<void> {
    const { orders } = this;
    for (const stop of this.#stops) {
      // A stop whose reply was lost may still be on its way, and would rest after an early cancellation.
      if (!stop.acknowledged && !stop.state) await this.#waitUntilVisible([stop]);
      await this.#attempt(orders.cancel(stop));
      await this.#attempt(orders.follow(stop, isDone));
      if (isSettled(stop)) continue;
      const open = await this.#attempt(orders.ask(() => orders.ports.exchange.openOrders(orders.symbol)));
      if (open?.every(({ clientId }) => clientId !== stop.request.clientId)) this.#unlisted.add(stop);
    }
  }

  /** The orders of which the lookups give no final word. One that they never found is among them. */
  async #settle(): Promise<SentOrder[]> {
    const { orders } = this;
    const markets = orders.sent.filter(({ request }) => request.kind === 'market');
    for (const order of markets.filter((order) => !isSettled(order))) {
      if (await this.#attempt(orders.follow(order, isDone).then((state) => state && !isDone(state)))) {
        await this.#attempt(orders.cancel(order));
      }
    }
    // A resting stop may have triggered.
    for (const stop of this.#stops) await this.#attempt(orders.follow(stop, () => true));
    const doubted = markets.filter((order) => !isSettled(order));
    await this.#waitUntilVisible(doubted);
    return [...doubted, ...this.#unlisted];
  }

  async #count(): Promise<Held> {
    const { orders, outset } = this;
    const isRecorded = (await this.#settle()).length === 0;
    const { owned } = orders;
    const step = outset.instrument.quantityStep;
    const gain = async (): Promise<Big> =>
      dec(await orders.ports.exchange.holding(orders.symbol)).minus(outset.holding);
    const gained = await this.#attempt(orders.watch(gain, (coins) => coins.eq(owned)));
    if (!gained) return { coins: owned, sure: isRecorded };
    // More than the orders bought is the user's. Less means that someone has sold, and the rest may be the user's too.
    if (isRecorded) return { coins: owned, sure: gained.gte(owned) || owned.lt(step) };
    const entered = dec(orders.sent[0]?.request.quantity ?? 0);
    const isTheEntry = gained.lte(entered) && gained.gte(entered.times(1 - MOST_FEE));
    return { coins: gained, sure: gained.eq(owned) || isTheEntry || gained.abs().lt(step) };
  }

  async run(): Promise<Remains> {
    const { orders } = this;
    const isSpot = orders.ports.settings.exchange.market === 'spot';
    for (let round = 0; ; round++) {
      // On spot a stop locks its coins, and a sale beside it would take the user's. A perpetual keeps it until it is flat.
      if (isSpot) await this.#cancelStops();
      this.#held = await this.#count();
      if (this.#isFlat) await this.#cancelStops();
      if (round === ROUNDS || (this.#isFlat && this.#stops.length === 0)) return this.#remains();
      if (round > 0) await orders.pause();
      if (this.#held.sure && !this.#isFlat && !(isSpot && this.#stops.length > 0)) {
        await this.#attempt(orders.place('sell', toDecimal(this.#sellable), null));
      }
    }
  }

  #remains(): Remains {
    const { symbol, sent } = this.orders;
    const { base } = splitSymbol(symbol);
    const { coins, sure } = this.#held;
    const left = this.#stops.map(
      ({ request: { clientId, quantity, stopPrice } }) =>
        `The stop ${clientId} for ${quantity} ${base} at ${stopPrice} may still rest. Cancel it.`,
    );
    if (sure && !this.#isFlat)
      left.push(`${toDecimal(this.#sellable)} ${base} that the rehearsal bought on ${symbol} is still held. Sell it.`);
    if (!sure) {
      const ids = sent.flatMap(({ request }) => (request.kind === 'market' ? request.clientId : []));
      left.push(
        `Up to ${sent[0]?.request.quantity} ${base} may still be held on ${symbol}. The account held ${this.outset.holding} before. Look at the orders ${ids.join(', ')}, and sell what they left.`,
      );
    }
    return { left, dust: this.#isFlat && coins.gt(0) ? toDecimal(coins) : '0', problem: this.#problem };
  }
}

/** Never throws, and goes on after Ctrl-C. */
export async function cleanUp(orders: RehearsalOrders, outset: Outset): Promise<Remains> {
  orders.signal = undefined;
  return orders.sent.length > 0 ? new CleanUp(orders, outset).run() : { left: [], dust: '0', problem: null };
}
