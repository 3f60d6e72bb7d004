import type { OrderRef } from '../../../domain/orders/order.js';

/** Ten orders for each of fifty symbols. */
const MAX_ORDERS = 500;

const keyOf = ({ symbol, venueId, clientId }: OrderRef): string => `${symbol} ${venueId ?? clientId}`;

/** What this process knows of its latest orders. The oldest are dropped, so that a long run does not grow. */
export class Recent<T> {
  readonly #known = new Map<string, T>();

  get(order: OrderRef): T | undefined {
    return this.#known.get(keyOf(order));
  }

  set(order: OrderRef, value: T): void {
    this.#known.set(keyOf(order), value);
    const [oldest = ''] = this.#known.keys();
    if (this.#known.size > MAX_ORDERS) this.#known.delete(oldest);
  }
}
