import Big from 'big.js';

const RULES = {
  quantityStep: '0.001',
  priceStep: '0.01',
  minQuantity: '0.001',
  maxQuantity: null,
  minNotional: '10',
};
const FEE = '0.001';
const ZERO = new Big(0);

/**
 * What is true at the exchange. Like Binance and OKX it accepts a client id again after a fill, a spot stop locks its
 * coins, and a spot buy pays its fee in the coin. It shares no code with the ledger that is checked against it.
 */
export class Venue {
  orders = [];
  fills = [];
  payments = [];
  /** The quote currency gained or lost since the start. */
  cash = ZERO;
  refusesStops = new Set();
  #staleHoldings = {};

  constructor({ symbols, usersCoins, ...terms }, { scheduler, chaos, referee }) {
    Object.assign(this, terms, { scheduler, chaos, referee });
    this.rules = Object.fromEntries(symbols.map((symbol) => [symbol, RULES]));
    this.prices = Object.fromEntries(symbols.map((symbol) => [symbol, 100]));
    this.holdings = Object.fromEntries(symbols.map((symbol) => [symbol, new Big(usersCoins)]));
    this.usersCoins = { ...this.holdings };
  }

  /** The balance may go on showing what it was before a fill. */
  holding(symbol) {
    const stale = this.#staleHoldings[symbol];
    return (stale && this.scheduler.time < stale.until ? stale.holding : this.holdings[symbol]).toFixed();
  }

  /** The user sells coins that were never Tribunal's, and takes the money out. */
  sellUsersCoins(symbol, quantity) {
    const { cash } = this;
    this.trade(symbol, 'sell', quantity, `own${this.fills.length}`);
    this.usersCoins[symbol] = this.usersCoins[symbol].minus(quantity);
    this.cash = cash;
  }

  openOrders(symbol) {
    return this.orders.filter((order) => order.symbol === symbol && order.state.status === 'open');
  }

  freeQuote() {
    let free = this.cash.plus(this.capital).toNumber();
    for (const [symbol, holding] of this.spot ? [] : Object.entries(this.holdings)) {
      const worth = holding.toNumber() * this.prices[symbol];
      free += worth - Math.abs(worth) / this.leverage;
    }
    return free.toFixed(2);
  }

  #crossed({ symbol, side, stopPrice }) {
    return side === 'sell' ? this.prices[symbol] <= Number(stopPrice) : this.prices[symbol] >= Number(stopPrice);
  }

  #reducible({ symbol, side }) {
    return side === 'sell' ? this.holdings[symbol] : this.holdings[symbol].neg();
  }

  /** The step or the tick grows, or market orders get a maximum. Orders that rest stay as they are. */
  changeRules(symbol) {
    const change = this.chaos.pick([
      { quantityStep: '0.1', minQuantity: '0.1' },
      { priceStep: '0.1' },
      { maxQuantity: '12' },
    ]);
    this.rules[symbol] = { ...this.rules[symbol], ...change };
  }

  /** Refusals that Tribunal has to get round. */
  #breaksRules({ symbol, quantity, stopPrice }) {
    const { quantityStep, priceStep, maxQuantity } = this.rules[symbol];
    if (stopPrice && !new Big(stopPrice).mod(priceStep).eq(0)) return 'other';
    if (quantity === undefined) return null;
    const tooLarge = maxQuantity !== null && quantity > Number(maxQuantity);
    if (tooLarge) this.referee.excuse(symbol);
    return tooLarge || !new Big(quantity).mod(quantityStep).eq(0) ? 'size' : null;
  }

  #lacksFunds(request, notional) {
    const { symbol, side, quantity, reduceOnly } = request;
    if (!this.spot || side === 'buy')
      return reduceOnly ? this.#reducible(request).lte(0) : notional / this.leverage > this.freeQuote();
    const locked = this.openOrders(symbol).reduce((sum, { quantity }) => sum.plus(quantity), ZERO);
    return this.holdings[symbol].minus(locked).lt(quantity);
  }

  #refusal(request) {
    const { symbol, kind, quantity, stopPrice, reduceOnly } = request;
    const notional = quantity * (stopPrice ?? this.prices[symbol]);
    if ((this.spot || !reduceOnly) && notional < this.rules[symbol].minNotional) return 'size';
    if (kind === 'stop' && this.chaos.fault('stops_refused')) this.refusesStops.add(symbol);
    if (kind === 'stop' && this.refusesStops.has(symbol)) return 'other';
    if (kind === 'stop' && this.#crossed(request)) return 'would_trigger';
    if (this.#lacksFunds(request, notional)) return 'funds';
    return this.chaos.fault('rejection') ? this.chaos.pick(['funds', 'other', 'expired', 'price_limit']) : null;
  }

  /** Lookups may go on showing the state before a change. */
  #change(order, change) {
    const time = this.scheduler.time;
    if (this.chaos.fault('stale_lookup'))
      order.stale = { state: order.state, until: time + this.chaos.integer(500, 8000) };
    order.state = { ...order.state, ...change, time };
  }

  /** Trades at the market, for Tribunal or the user. */
  trade(symbol, side, quantity, venueId) {
    const sign = side === 'buy' ? 1 : -1;
    const price = (this.prices[symbol] * (1 + sign * 0.0002)).toFixed(2);
    const cost = quantity.times(price);
    const inCoin = this.spot && side === 'buy';
    const [feeBase, feeQuote] = inCoin ? [quantity.times(FEE), ZERO] : [ZERO, cost.times(FEE)];
    const until = this.chaos.fault('stale_balance') ? this.scheduler.time + this.chaos.integer(500, 5000) : 0;
    this.#staleHoldings[symbol] = { holding: this.holdings[symbol], until };
    this.holdings[symbol] = this.holdings[symbol].plus(quantity.times(sign)).minus(feeBase);
    this.cash = this.cash.minus(cost.times(sign)).minus(feeQuote);
    const time = this.scheduler.time;
    this.fills.push({ symbol, venueId, time, side, quantity: quantity.toFixed(), price, feeQuote: feeQuote.toFixed() });
    return {
      filled: quantity.toFixed(),
      cost: cost.toFixed(),
      feeQuote: feeQuote.toFixed(),
      feeBase: feeBase.toFixed(),
    };
  }

  #execute(order) {
    if (order.state.status === 'done') return;
    const reducible = this.#reducible(order);
    let quantity = order.reduceOnly && reducible.lt(order.quantity) ? reducible : new Big(order.quantity);
    const partial = this.chaos.fault('partial_fill');
    if (partial) quantity = quantity.times(this.chaos.pick([0, 0.003, 0.3, 0.7, 0.997])).round(3, Big.roundDown);
    // A triggered stop fills as a new order, with an id of its own.
    const venueId = order.kind === 'stop' ? `${order.state.venueId}-fill` : order.state.venueId;
    const fill = quantity.gt(0) ? this.trade(order.symbol, order.side, quantity, venueId) : {};
    order.executed = true;
    if (order.kind === 'stop') this.referee.excuse(order.symbol);
    const lingers = partial && quantity.gt(0) && this.chaos.chance(0.5);
    // The user clears away what a stop of theirs has left unfilled.
    if (lingers && order.byHand) this.scheduler.after(200_000, () => this.cancel(order.clientId));
    this.#change(order, { ...fill, venueId, status: lingers ? 'open' : 'done' });
  }

  #open(request) {
    const [venueId, { time }] = [`v${this.orders.length}`, this.scheduler];
    const state = { status: 'open', venueId, filled: '0', cost: '0', feeQuote: '0', feeBase: '0', time };
    if (request.stopPrice) state.stopPrice = request.stopPrice;
    this.orders.push({ ...request, venueId, state, placedAt: time, visibleAt: time });
    return this.orders.at(-1);
  }

  #untouched(clientId) {
    return this.orders.find((order) => order.clientId === clientId && order.state.status === 'open' && !order.executed);
  }

  setStopByHand({ symbol, side, quantity }, stopPrice) {
    const clientId = `web${this.orders.length}`;
    this.#open({ clientId, symbol, kind: 'stop', side, quantity, stopPrice, reduceOnly: true, byHand: true });
  }

  editStop(stop, stopPrice) {
    stop.stopPrice = stopPrice;
    this.#change(stop, { stopPrice });
  }

  /** Returns the cause of a rejection, or null. */
  amend(request) {
    const { clientId, symbol, stopPrice } = request;
    const stop = this.#untouched(clientId);
    if (!stop || this.chaos.fault('rejection')) return 'other';
    const refusal = this.#breaksRules({ symbol, stopPrice }) ?? (this.#crossed(request) ? 'would_trigger' : null);
    if (refusal) return refusal;
    this.referee.watchOrder(request);
    this.editStop(stop, stopPrice);
    return null;
  }

  /** Returns the cause of a rejection, or null. `verdict` is the run on whose behalf the sender worked. */
  place(request, verdict) {
    const { symbol, replaces } = request;
    const broken = this.#breaksRules(request);
    if (broken) return broken;
    if (replaces && !this.#untouched(replaces.clientId)) return 'other';
    if (replaces) this.cancel(replaces.clientId);
    const handStop = this.openOrders(symbol).find(({ byHand }) => byHand);
    const refusal = this.#refusal(request);
    if (refusal && !(refusal === 'funds' && handStop && this.spot)) this.referee.excuse(symbol);
    if (refusal) return refusal;
    // Seeing that Tribunal has not taken their stop on, the user withdraws it.
    if (handStop && !this.referee.adopted.has(handStop.clientId)) this.cancel(handStop.clientId);
    this.referee.watchOrder(request);
    const slow = request.kind === 'market' && this.chaos.fault('slow_fill');
    // A long lag is survivable only while the balance or the open orders show the truth.
    const lag = this.chaos.fault('lookup_lag') ? this.chaos.pick(slow ? [2000, 8000] : [2000, 8000, 100_000]) : 0;
    const order = Object.assign(this.#open(request), { verdict, visibleAt: this.scheduler.time + lag });
    if (slow) this.scheduler.after(this.chaos.integer(300, 15_000), () => this.#execute(order));
    else if (order.kind === 'market') this.#execute(order);
    return null;
  }

  lookup(clientId) {
    const order = this.orders.findLast((candidate) => candidate.clientId === clientId);
    const { time } = this.scheduler;
    if (!order) return null;
    const triggered = order.kind === 'stop' && order.executed;
    if (time < order.visibleAt && !triggered) return null;
    return order.stale && time < order.stale.until ? order.stale.state : order.state;
  }

  cancel(clientId) {
    const order = this.orders.find((candidate) => candidate.clientId === clientId && candidate.state.status === 'open');
    if (order) this.#change(order, { status: 'done' });
  }

  movePrice(symbol, factor) {
    this.prices[symbol] = Number((this.prices[symbol] * factor).toFixed(2));
    for (const order of this.openOrders(symbol)) {
      if (order.kind === 'stop' && !order.executed && this.#crossed(order)) this.#execute(order);
    }
  }

  payFunding() {
    for (const [symbol, holding] of this.spot ? [] : Object.entries(this.holdings)) {
      // Nobody books funding on what a larger step left of a position.
      if (holding.abs().lt(this.rules[symbol].quantityStep)) continue;
      const amount = holding.times(this.prices[symbol]).times(this.chaos.pick(['-0.0003', '0.0001']));
      this.cash = this.cash.plus(amount);
      this.payments.push({
        symbol,
        id: `f${this.payments.length}`,
        time: this.scheduler.time,
        amount: amount.toFixed(),
      });
    }
  }
}
