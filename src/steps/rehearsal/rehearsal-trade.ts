import { type Decimal, dec, roundToStep, toDecimal } from '../../domain/decimal.js';
import { TribunalError } from '../../domain/errors.js';
import { splitSymbol } from '../../domain/market/instrument.js';
import type { OrderState } from '../../domain/orders/order.js';
import type { SmallestTrade } from '../../domain/rehearsal/smallest-trade.js';
import type { Outset } from './clean-up.js';
import { isDone, type RehearsalOrders, type SentOrder } from './rehearsal-orders.js';

const MOVES = {
  amend: 'by amending it',
  replace: 'by replacing it in one request',
  overlap: 'by placing the new stop before cancelling the old',
};

function notFound({ request, acknowledged }: SentOrder): TribunalError {
  const how = acknowledged ? 'was acknowledged' : 'got no clear answer';
  return new TribunalError(`The order ${request.clientId} ${how}, and no lookup finds it.`);
}

/** The moves of one trade, as the order core makes them. Each says what it saw, or throws what went wrong. */
export class RehearsalTrade {
  /** The stops in the order of their placing. */
  readonly #stops: SentOrder[] = [];
  #entry: OrderState | undefined;
  readonly #base: string;

  constructor(
    private readonly orders: RehearsalOrders,
    private readonly outset: Outset,
    private readonly plan: SmallestTrade,
  ) {
    this.#base = splitSymbol(orders.symbol).base;
  }

  /** What is held, as far as it can be sold. */
  get quantity(): Decimal {
    return toDecimal(roundToStep(this.orders.owned, this.outset.instrument.quantityStep, 'down'));
  }

  get #stop(): SentOrder {
    return this.#stops.at(-1) as SentOrder;
  }

  async #fill(order: SentOrder): Promise<OrderState> {
    const state = await this.orders.follow(order, isDone);
    if (!state) throw notFound(order);
    if (!isDone(state) || !dec(state.filled).eq(order.request.quantity)) {
      throw new TribunalError(
        `The market order for ${order.request.quantity} ${this.#base} is ${state.status}, with ${state.filled} filled.`,
      );
    }
    return state;
  }

  #fillText({ filled, cost, feeBase, feeQuote }: OrderState): string {
    const fee =
      Number(feeBase) > 0 ? `${feeBase} ${this.#base}` : `${feeQuote} ${splitSymbol(this.orders.symbol).quote}`;
    return `${filled} ${this.#base} at ${toDecimal(dec(cost).div(filled).prec(8))}, for a fee of ${fee}`;
  }

  async #expectHolding(): Promise<void> {
    const { orders } = this;
    const expected = orders.owned.plus(this.outset.holding);
    const holding = await orders.watch(
      () => orders.ports.exchange.holding(orders.symbol),
      (coins) => expected.eq(coins),
    );
    if (!expected.eq(holding))
      throw new TribunalError(
        `The account holds ${holding} ${this.#base}, and by the fills it should be ${toDecimal(expected)}.`,
      );
  }

  async #expectResting(stop: SentOrder): Promise<void> {
    const { orders } = this;
    const { clientId, quantity, stopPrice } = stop.request;
    const isAt = (trigger: Decimal | null | undefined): boolean => Number(trigger) === Number(stopPrice);
    const state = await orders.follow(stop, (found) => isDone(found) || isAt(found.stopPrice));
    if (!state) throw notFound(stop);
    if (isDone(state)) throw new TribunalError(`The stop ${clientId} ended at once, with ${state.filled} filled.`);
    if (!isAt(state.stopPrice))
      throw new TribunalError(`A lookup gives the stop's trigger as ${state.stopPrice}, not ${stopPrice}.`);
    const isListed = async (): Promise<boolean> =>
      (await orders.ports.exchange.openOrders(orders.symbol)).some(
        (open) =>
          open.clientId === clientId &&
          open.side === 'sell' &&
          isAt(open.stopPrice) &&
          Number(open.quantity) === Number(quantity),
      );
    if (!(await orders.watch(isListed, Boolean)))
      throw new TribunalError(`The open orders have no stop ${clientId} for ${quantity} at ${stopPrice}.`);
  }

  async #expectCancelled(stop: SentOrder): Promise<void> {
    const state = await this.orders.follow(stop, isDone);
    if (!state)
      throw new TribunalError(`The cancelled stop ${stop.request.clientId} is no longer found by its client id.`);
    if (!isDone(state))
      throw new TribunalError(`The stop ${stop.request.clientId} still rests after its cancellation.`);
    if (Number(state.filled) > 0)
      throw new TribunalError(`The stop ${stop.request.clientId} triggered. Rehearse again in a calmer market.`);
  }

  async lookUpUnknownStop(): Promise<string> {
    const { orders } = this;
    const stop = { clientId: orders.newId(), symbol: orders.symbol, kind: 'stop' } as const;
    if (await orders.ask(() => orders.ports.exchange.lookup(stop)))
      throw new TribunalError('A lookup found a stop that was never placed.');
    return 'A stop that was never placed is reported as unknown.';
  }

  async enter(): Promise<string> {
    this.#entry = await this.#fill(await this.orders.place('buy', this.plan.quantity, null));
    await this.#expectHolding();
    return `Bought ${this.#fillText(this.#entry)}. The account holds what the fills say.`;
  }

  async listFills(): Promise<string> {
    const { orders } = this;
    const { venueId, filled, time } = this.#entry as OrderState;
    const listed = async (): Promise<boolean> => {
      const fills = (await orders.ports.exchange.fills(orders.symbol, time - 60_000)).filter(
        (fill) => fill.venueId === venueId,
      );
      return fills.reduce((sum, { quantity }) => sum.plus(quantity), dec(0)).eq(filled);
    };
    if (!(await orders.watch(listed, Boolean)))
      throw new TribunalError("The account's fills do not add up to the entry.");
    await orders.ask(() => orders.ports.exchange.funding(orders.symbol, time));
    return "The entry is among the account's fills.";
  }

  async protect(): Promise<string> {
    this.#stops.push(await this.orders.place('sell', this.quantity, this.plan.stop));
    await this.#expectResting(this.#stop);
    await this.#expectHolding();
    return `A stop for ${this.quantity} ${this.#base} rests at ${this.plan.stop}. A lookup and the open orders both show it.`;
  }

  /** By the venue's own id, as its app does. */
  async cancelAsByHand(): Promise<string> {
    const { orders } = this;
    const { exchange } = orders.ports;
    await this.protect();
    const { request, state } = this.#stop;
    await orders.ask(() => exchange.cancel({ ...request, venueId: state?.venueId }));
    const isGone = async (): Promise<boolean> =>
      (await exchange.openOrders(orders.symbol)).every(({ venueId }) => venueId !== state?.venueId);
    if (!(await orders.watch(isGone, Boolean)))
      throw new TribunalError(`The stop ${request.clientId} still rests after its cancellation.`);
    // Were it filled instead, the next stop would be for the user's own coins.
    await this.#expectHolding();
    return 'A first stop was placed, and cancelled as the app would.';
  }

  async move(): Promise<string> {
    const { orders, plan } = this;
    const { stopMove } = orders.ports.exchange;
    const old = this.#stop;
    if (stopMove === 'amend') await orders.amend(old, plan.movedStop);
    else
      this.#stops.push(
        await orders.place('sell', this.quantity, plan.movedStop, stopMove === 'replace' ? old.request : undefined),
      );
    await this.#expectResting(this.#stop);
    if (stopMove === 'overlap') {
      await this.#expectResting(old);
      await orders.cancel(old);
    }
    return `Moved it to ${plan.movedStop}, ${MOVES[stopMove]}.`;
  }

  /** The stop that was placed last, or the one `back` places before it. */
  async lookUpCancelled(back = 0): Promise<string> {
    await this.#expectCancelled(this.#stops.at(-1 - back) as SentOrder);
    return 'The stop is found by its client id, cancelled and unfilled.';
  }

  async exit(): Promise<string> {
    const { orders } = this;
    const { exchange, settings } = orders.ports;
    const stop = this.#stop;
    const way =
      settings.exchange.market === 'perpetual'
        ? 'beside'
        : exchange.stopMove === 'replace'
          ? 'in place of'
          : 'after cancelling';
    if (way === 'after cancelling') {
      await orders.cancel(stop);
      await this.#expectCancelled(stop);
    }
    const exit = await this.#fill(
      await orders.place('sell', this.quantity, null, way === 'in place of' ? stop.request : undefined),
    );
    await this.#expectHolding();
    return `Sold ${this.#fillText(exit)}, ${way} the stop.`;
  }

  async awaitStopEnd(): Promise<string> {
    const state = await this.orders.follow(this.#stop, isDone);
    if (!state || !isDone(state)) throw new TribunalError('The stop is not seen to end with its position.');
    return 'The stop ended with its position, without being cancelled.';
  }

  async cancelLastStop(): Promise<string> {
    if (this.orders.ports.settings.exchange.market === 'perpetual') await this.orders.cancel(this.#stop);
    return this.lookUpCancelled();
  }
}
