import Big from 'big.js';

const FEE_RATE = '0.001';
export const MIN_NOTIONAL = 5;

/** The venue says no. Each server words it with its own code. */
export class Refusal extends Error {}

export function refuse(reason) {
  throw new Refusal(reason);
}

/** One account and its matching engine, in base-coin quantities, which each venue's server presents in its own way. */
export class Book {
  orders = [];
  fills = [];
  fundings = [];
  positions = {};
  leverage = 20;
  hedged = false;
  rights = { trade: true, withdraw: false, boundToIp: true };
  /** Set to 'BNB' to pay fees in a third coin. */
  feeCoin = null;
  /** How much of the next market order the book can fill. */
  nextFillShare = 1;
  /** So many lookups, or reads of an order's fills, will find nothing. */
  lag = { lookups: 0, fills: 0 };
  /** While true, market orders are refused because the price is outside the venue's band. */
  pastPriceLimit = false;
  #nextId = 1000;

  constructor({ tape, clock, spot, step, accountId, clearsReduceOnly, balances }) {
    Object.assign(this, { tape, clock, spot, step, accountId, clearsReduceOnly });
    this.balances = { USDT: '100000', ...balances };
  }

  rules(base) {
    return this.tape.rules(base, this.spot ? 'spot' : 'perpetual');
  }

  balance(coin) {
    return Big(this.balances[coin] ?? 0);
  }

  position(base) {
    return this.positions[base]?.size ?? Big(0);
  }

  /** Coins under a resting sell order, or the margin of open positions. */
  locked(coin) {
    if (!this.spot) {
      const margins = Object.values(this.positions).map(({ size, entry }) =>
        size.abs().times(entry).div(this.leverage),
      );
      return coin === 'USDT' ? sum(margins) : Big(0);
    }
    return sum(
      this.open(coin).flatMap((order) =>
        order.side === 'sell' && !order.pairedTo && order.style !== 'trigger' ? [order.quantity] : [],
      ),
    );
  }

  free(coin) {
    return this.balance(coin).minus(this.locked(coin));
  }

  open(base) {
    return this.orders.filter((order) => order.base === base && order.status === 'open');
  }

  /** The newest order that matches, unless the lookup lags. */
  find(matches) {
    return this.lag.lookups-- > 0 ? undefined : this.orders.findLast(matches);
  }

  fillsOf(orderId) {
    return this.lag.fills-- > 0 ? [] : this.fills.filter((fill) => fill.orderId === orderId);
  }

  /** `style` is set on a stop placed by hand: see by-hand.ts. */
  place({
    base,
    clientId,
    side,
    quantity,
    stopPrice,
    limitPrice,
    reduceOnly = false,
    acceptsPassedStop = false,
    ...more
  }) {
    const size = Big(quantity);
    const price = this.tape.price(base);
    if (clientId && this.open(base).some((order) => order.clientId === clientId)) refuse('duplicate');
    this.checkFilters({ base, quantity, stopPrice, limitPrice, reduceOnly });
    const order = {
      id: this.#newId(),
      base,
      clientId,
      side,
      quantity: size,
      stopPrice,
      limitPrice,
      reduceOnly,
      ...more,
      status: 'open',
      filled: Big(0),
      cost: Big(0),
      createdAt: this.clock.now(),
      updatedAt: this.clock.now(),
    };
    if (stopPrice && isPassed(order, price)) {
      if (!acceptsPassedStop) refuse('would_trigger');
      order.waitsForReturn = true;
    }
    if ((this.spot || !stopPrice) && !order.pairedTo) this.#checkFunds(order, price);
    this.orders.push(order);
    if (!stopPrice && !limitPrice) this.#execute(order);
    return order;
  }

  /** What a venue checks before it looks at the account. */
  checkFilters({ base, quantity, stopPrice, limitPrice, reduceOnly }) {
    const { step, tick, maxQuantity, halted } = this.rules(base);
    const size = Big(quantity);
    if (halted) refuse('halted');
    if (size.lte(0) || !size.mod(step).eq(0)) refuse('step');
    if (!limitPrice && size.gt(maxQuantity)) refuse('too_large');
    if (stopPrice && !Big(stopPrice).mod(tick).eq(0)) refuse('tick');
    if (!reduceOnly && size.times(this.tape.price(base)).lt(MIN_NOTIONAL)) refuse('notional');
    if (this.pastPriceLimit && !stopPrice && !limitPrice) refuse('price_limit');
  }

  /** Gives a resting stop a new trigger. A refusal leaves it as it was. */
  amend(matches, stopPrice, acceptsPassedStop = false) {
    const stop = this.orders.findLast((order) => order.status === 'open' && order.stopPrice && matches(order));
    if (!stop) refuse('unamendable');
    if (!Big(stopPrice).mod(this.rules(stop.base).tick).eq(0)) refuse('tick');
    const waitsForReturn = isPassed({ ...stop, stopPrice }, this.tape.price(stop.base));
    if (waitsForReturn && !acceptsPassedStop) refuse('would_trigger');
    return Object.assign(stop, { stopPrice, waitsForReturn, updatedAt: this.clock.now() });
  }

  cancel(matches) {
    const order = this.orders.findLast((order) => order.status === 'open' && matches(order));
    if (!order) refuse('unknown');
    this.cancelAll(order.base, (other) => other === order || isPair(other, order));
    return order;
  }

  cancelAll(base, matches = () => true) {
    for (const order of this.open(base).filter(matches)) {
      Object.assign(order, { status: 'cancelled', updatedAt: this.clock.now() });
    }
  }

  /** Where stops are a separate service, a triggered one places an order of its own. */
  triggerStops(base, asChildOrders) {
    for (const stop of this.open(base)) {
      if (stop.status !== 'open' || !stop.stopPrice) continue;
      if (isPassed(stop, this.tape.price(base)) === Boolean(stop.waitsForReturn)) continue;
      this.cancelAll(base, (other) => isPair(other, stop));
      if (stop.style === 'position') stop.quantity = this.#reducible(stop);
      if (asChildOrders) {
        const child = { ...stop, id: this.#newId(), clientId: '', stopPrice: undefined, createdAt: this.clock.now() };
        this.orders.push(child);
        Object.assign(stop, { status: 'triggered', child, updatedAt: this.clock.now() });
      }
      this.#execute(stop.child ?? stop);
    }
  }

  /** Longs pay shorts at a positive rate. */
  settleFunding(base, rate) {
    const amount = this.position(base).times(this.tape.price(base)).times(-rate);
    this.#add('USDT', amount);
    this.fundings.push({ id: this.#newId(), base, time: this.clock.now(), amount });
  }

  #checkFunds(order, price) {
    const value = order.quantity.times(price);
    if (order.reduceOnly) {
      if (this.#reducible(order).eq(0)) refuse('reduce_only');
    } else if (this.spot && order.side === 'sell') {
      if (order.quantity.gt(this.free(order.base))) refuse('funds');
    } else if (this.#reducible(order).eq(0) && value.div(this.spot ? 1 : this.leverage).gt(this.free('USDT'))) {
      refuse('funds');
    }
  }

  #reducible({ base, side }) {
    const held = this.position(base).times(side === 'sell' ? 1 : -1);
    return held.gt(0) ? held : Big(0);
  }

  #execute(order) {
    const floor = (size) => size.minus(size.mod(this.rules(order.base).step));
    let size = this.nextFillShare === 1 ? order.quantity : floor(order.quantity.times(this.nextFillShare));
    this.nextFillShare = 1;
    if (order.reduceOnly && size.gt(this.#reducible(order))) size = this.#reducible(order);
    // Two fills, as a real book gives, so that a client that reads only one is caught.
    const half = floor(size.div(2));
    for (const part of [half, size.minus(half)]) if (part.gt(0)) this.#fill(order, part);
    Object.assign(order, { status: size.eq(order.quantity) ? 'filled' : 'expired', updatedAt: this.clock.now() });
    if (this.spot || !this.position(order.base).eq(0)) return;
    // A position's own stop ends with it everywhere. Other reduce-only orders outlive it, except on Bybit.
    this.cancelAll(order.base, (other) => other.style === 'position' || (this.clearsReduceOnly && other.reduceOnly));
  }

  #fill(order, quantity) {
    const { base, side } = order;
    const price = Big(side === 'buy' ? this.tape.ask(base) : this.tape.price(base));
    const value = quantity.times(price);
    const signed = quantity.times(side === 'buy' ? 1 : -1);
    const feeCoin = this.feeCoin ?? (this.spot && side === 'buy' ? base : 'USDT');
    const coinPrice = feeCoin === 'USDT' ? 1 : feeCoin === base ? price : this.tape.price(feeCoin);
    const fee = value.times(FEE_RATE).div(coinPrice).round(10);
    this.#add(feeCoin, fee.times(-1));
    if (this.spot) {
      this.#add(base, signed);
      this.#add('USDT', signed.times(price).times(-1));
    } else this.#movePosition(base, signed, price);
    Object.assign(order, { filled: order.filled.plus(quantity), cost: order.cost.plus(value) });
    const time = this.clock.now();
    this.fills.push({ id: this.#newId(), orderId: order.id, base, side, quantity, price, fee, feeCoin, time });
  }

  #movePosition(base, signed, price) {
    const { size, entry } = this.positions[base] ?? { size: Big(0), entry: price };
    const next = size.plus(signed);
    if (size.times(signed).gte(0)) {
      this.positions[base] = { size: next, entry: size.times(entry).plus(signed.times(price)).div(next) };
      return;
    }
    const flips = next.times(size).lt(0);
    this.#add('USDT', (flips ? size : signed.times(-1)).times(price.minus(entry)));
    this.positions[base] = { size: next, entry: flips ? price : entry };
  }

  #add(coin, amount) {
    this.balances[coin] = this.balance(coin).plus(amount).toFixed();
  }

  #newId() {
    return this.#nextId++;
  }
}

const isPassed = ({ side, stopPrice, style }, price) =>
  (side === 'sell') !== (style === 'take-profit') ? price <= Number(stopPrice) : price >= Number(stopPrice);

const isPair = (one, other) => one.pairedTo === other || other.pairedTo === one;

export const sum = (amounts) => amounts.reduce((total, amount) => total.plus(amount), Big(0));

export const within = (from, to) => (row) =>
  row.time >= Number(from ?? 0) && row.time <= Number(to ?? Number.POSITIVE_INFINITY);
