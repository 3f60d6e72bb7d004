import * as z from 'zod';
import { type Decimal, decimalSchema } from '../decimal.js';
import { instrumentSchema } from '../market/instrument.js';
import { actionSchema, entryIntentSchema } from '../risk/action.js';
import { MINUTE_MS } from '../time.js';
import type { OrderRequest } from './order.js';

/** A claimed order is signed within this time or never. */
export const SEND_WITHIN_MS = 10_000;
/** For the venue's own processing, and for clocks that differ between workers. */
const GRACE_MS = 5000;
const MISSES_NEEDED = 3;
const MISS_SPACING_MS = 2000;
/** How long lookups may contradict an acknowledgement or a changed balance before they are believed. */
const DOUBT_MS = 15 * MINUTE_MS;

/** The verdict or event that an order serves, against which its costs are measured. */
export const originSchema = z.object({ decisionId: z.string(), time: z.number(), price: decimalSchema });
export type Origin = z.infer<typeof originSchema>;

/**
 * An order from its claim until it is final. To claim an order is to store it before it is sent. Only the worker that
 * claimed it may send it, and only once.
 */
export const trackedOrderSchema = z.object({
  clientId: z.string(),
  /** The venue's id of a stop that the user set by hand. Null for an order that Tribunal sent. */
  handSetId: z.string().nullable(),
  symbol: z.string(),
  purpose: z.enum(['entry', 'exit', 'stop']),
  side: z.enum(['buy', 'sell']),
  quantity: decimalSchema,
  stopPrice: decimalSchema.nullable(),
  origin: originSchema,
  arrivalPrice: decimalSchema,
  sendBy: z.number(),
  /**
   * `claimed`: may have been sent. `unanswered`: sent, with no definite reply. `accepted`: there is a sign that it
   * exists. `resting`: a stop seen on the venue. `cancelling`: never trusted again, so a late cancel can do no harm.
   */
  state: z.enum(['claimed', 'unanswered', 'accepted', 'resting', 'cancelling']),
  /** When it was claimed, or when cancelling began. */
  since: z.number(),
  /** A claimed change of trigger that no lookup has shown yet. Only one is out at a time, so none can undo a later one. */
  amendment: z.object({ stopPrice: decimalSchema, sendBy: z.number() }).nullable(),
  /** What an entry needs to become a position, whichever worker finds its fill. */
  entry: z
    .object({
      action: actionSchema,
      intent: entryIntentSchema,
      instrument: instrumentSchema,
      others: decimalSchema,
      accountId: z.string().nullable(),
    })
    .nullable(),
});
export type TrackedOrder = z.infer<typeof trackedOrderSchema>;

export function claimedAt(order: TrackedOrder): number {
  return order.sendBy - SEND_WITHIN_MS;
}

export function requestOf(order: TrackedOrder): OrderRequest {
  const { clientId, handSetId, symbol, purpose, side, quantity, stopPrice } = order;
  const kind = purpose === 'stop' ? 'stop' : 'market';
  const request: OrderRequest = { clientId, symbol, kind, side, quantity, stopPrice, reduceOnly: purpose !== 'entry' };
  return { ...request, venueId: handSetId ?? undefined, claimedAt: claimedAt(order) };
}

/** A stop's costs are measured from its trigger, so they move with it. */
export function atLevel(stop: TrackedOrder, price: Decimal): TrackedOrder {
  return { ...stop, stopPrice: price, arrivalPrice: price, origin: { ...stop.origin, price } };
}

/** An order in its first seconds is merely in flight, so symbols that enter together do not block each other. */
export function isUnresolved(order: TrackedOrder, now: number): boolean {
  return order.state === 'unanswered' || (order.state !== 'resting' && now > order.since + SEND_WITHIN_MS);
}

/** From then on, a request that had to be signed by `sendBy` can no longer take effect. */
export function lastArrival(sendBy: number, receiveWindowMs: number): number {
  return sendBy + receiveWindowMs + GRACE_MS;
}

/** Adds a lookup that found nothing, if it was asked late enough to prove something. */
export function addMiss(misses: number[], askedAt: number, order: TrackedOrder, receiveWindowMs: number): number[] {
  const earliest = Math.max(lastArrival(order.sendBy, receiveWindowMs), (misses.at(-1) ?? 0) + MISS_SPACING_MS);
  return askedAt >= earliest ? [...misses, askedAt] : misses;
}

export function isMissing(misses: number[]): boolean {
  return misses.length >= MISSES_NEEDED;
}

/** A market order that left a trace is not given up merely because lookups lag. */
export function isInDoubt(order: TrackedOrder, now: number): boolean {
  return order.purpose !== 'stop' && now < order.sendBy + DOUBT_MS;
}

/** After the clock was set back, the order's deadlines start again from now. Otherwise returns its argument. */
export function notInFuture(order: TrackedOrder, now: number): TrackedOrder {
  const { since, amendment } = order;
  const sendBy = now + SEND_WITHIN_MS;
  if (Math.max(since + SEND_WITHIN_MS, order.sendBy, amendment?.sendBy ?? 0) <= sendBy + GRACE_MS) return order;
  return {
    ...order,
    since: Math.min(since, now),
    sendBy: Math.min(order.sendBy, sendBy),
    amendment: amendment && { ...amendment, sendBy },
  };
}
