import type Big from 'big.js';
import { type Decimal, dec } from '../../domain/decimal.js';
import { ExchangeAccessError, ExchangeError, ThrottledError, TribunalError } from '../../domain/errors.js';
import { clientId } from '../../domain/orders/client-id.js';
import type { OrderRef, OrderRequest, OrderState, SendResult } from '../../domain/orders/order.js';
import type { Context } from '../context.js';

/** There is no store among them, so a rehearsal cannot touch the ledger. */
export type RehearsalPorts = Pick<Context, 'settings' | 'clock' | 'market' | 'exchange'>;

/** Stands for the installation in a rehearsal's client ids, so that no ledger takes its orders for its own. */
export const REHEARSAL_INSTALLATION = 'rehearse';

const SEND_WITHIN_MS = 5000;
/** Added to the receive window, it is the time after which an order that has left no trace was never placed. */
const GRACE_MS = 10_000;
const POLL_MS = 1000;
const QUERY_ATTEMPTS = 5;
/** The most that one request waits for throttling to end. */
const THROTTLE_PATIENCE_MS = 120_000;

export interface SentOrder {
  request: OrderRequest;
  acknowledged: boolean;
  /** By then the venue shows the order, if it ever will. */
  visibleBy: number;
  /** As it was last found. */
  state?: OrderState;
}

/** A rehearsal's orders on one symbol. `sent` holds each that the venue may have acted on. */
export class RehearsalOrders {
  readonly sent: SentOrder[] = [];
  #count = 0;

  constructor(
    readonly ports: RehearsalPorts,
    readonly symbol: string,
    /** Cuts every wait short. The clean-up takes it away. */
    public signal: AbortSignal | undefined,
  ) {}

  /** The coins that the lookups so far say the rehearsal holds. */
  get owned(): Big {
    return this.sent.reduce((sum, { request, state }) => {
      if (!state) return sum;
      return (request.side === 'buy' ? sum.plus(state.filled) : sum.minus(state.filled)).minus(state.feeBase);
    }, dec(0));
  }

  newId(): string {
    const { settings, clock } = this.ports;
    return clientId(REHEARSAL_INSTALLATION, settings.exchange, clock.now(), this.#count++);
  }

  async pause(ms = POLL_MS): Promise<void> {
    for (let leftMs = ms; leftMs > 0; leftMs -= POLL_MS) {
      this.signal?.throwIfAborted();
      await this.ports.clock.sleep(Math.min(leftMs, POLL_MS));
    }
  }

  /** A query, asked again after a failure that may pass. */
  async ask<T>(query: () => Promise<T>): Promise<T> {
    const { clock } = this.ports;
    const giveUpAt = clock.now() + THROTTLE_PATIENCE_MS;
    for (let failures = 0; ; ) {
      try {
        return await query();
      } catch (error) {
        if (!(error instanceof ExchangeError) || error instanceof ExchangeAccessError) throw error;
        const retryAt = Math.max(error instanceof ThrottledError ? error.retryAt : 0, clock.now() + POLL_MS);
        if (error instanceof ThrottledError ? retryAt > giveUpAt : ++failures >= QUERY_ATTEMPTS) throw error;
        await this.pause(retryAt - clock.now());
      }
    }
  }

  /** Repeats a query until its answer is `wanted`, or the time has come. Returns the last answer. */
  async watch<T>(
    query: () => Promise<T>,
    wanted: (answer: T) => boolean,
    until = this.ports.clock.now() + GRACE_MS,
  ): Promise<T> {
    for (;;) {
      const isLast = this.ports.clock.now() >= until;
      const answer = await this.ask(query);
      if (wanted(answer) || isLast) return answer;
      await this.pause();
    }
  }

  /** Sends again only what the venue has said it did not look at. Throws unless the venue may have acted. */
  async #submit(what: string, submit: (sendBy: number) => Promise<SendResult>): Promise<Omit<SentOrder, 'request'>> {
    const { clock, exchange } = this.ports;
    const giveUpAt = clock.now() + THROTTLE_PATIENCE_MS;
    for (;;) {
      this.signal?.throwIfAborted();
      const sendBy = clock.now() + SEND_WITHIN_MS;
      const result = await submit(sendBy);
      if (result.outcome === 'accepted' || result.outcome === 'unresolved') {
        return { acknowledged: result.outcome === 'accepted', visibleBy: sendBy + exchange.receiveWindowMs + GRACE_MS };
      }
      const retryAt = result.outcome === 'throttled' ? Math.max(result.retryAt, clock.now() + POLL_MS) : Infinity;
      if (retryAt > giveUpAt) throw new TribunalError(`The ${what} was refused: ${result.message}`);
      await this.pause(retryAt - clock.now());
    }
  }

  async place(
    side: OrderRequest['side'],
    quantity: Decimal,
    stopPrice: Decimal | null,
    replaces?: OrderRef,
  ): Promise<SentOrder> {
    const kind = stopPrice ? 'stop' : 'market';
    const request: OrderRequest = {
      clientId: this.newId(),
      symbol: this.symbol,
      kind,
      side,
      quantity,
      stopPrice,
      reduceOnly: side === 'sell',
      replaces,
    };
    const what = stopPrice ? 'stop' : side === 'buy' ? 'entry' : 'exit';
    const order = { request, ...(await this.#submit(what, (sendBy) => this.ports.exchange.send(request, sendBy))) };
    this.sent.push(order);
    return order;
  }

  async amend(stop: SentOrder, stopPrice: Decimal): Promise<void> {
    const request = { ...stop.request, stopPrice };
    const { visibleBy } = await this.#submit('new trigger', (sendBy) => this.ports.exchange.amend(request, sendBy));
    Object.assign(stop, { request, visibleBy });
  }

  cancel({ request }: SentOrder): Promise<void> {
    return this.ask(() => this.ports.exchange.cancel(request));
  }

  /** Looks an order up until it is as `wanted`, or should have been. Returns what was last found. */
  follow(order: SentOrder, wanted: (state: OrderState) => boolean): Promise<OrderState | null> {
    const lookUp = async (): Promise<OrderState | null> => {
      const state = await this.ports.exchange.lookup(order.request);
      if (state) order.state = state;
      return state;
    };
    const until = Math.max(order.visibleBy, this.ports.clock.now() + GRACE_MS);
    return this.watch(lookUp, (found) => found !== null && wanted(found), until);
  }
}

export function isDone({ status }: OrderState): boolean {
  return status === 'done';
}
