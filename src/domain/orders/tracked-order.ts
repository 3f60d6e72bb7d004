import * as z from 'zod';
import { decimalSchema } from '../decimal.js';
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

/** The right to send one order once. It is written before the order is sent, and removed when the order is final. */
export const trackedOrderSchema = z.object({
  clientId: z.string(),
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
  /** What an entry needs to become a position, whichever worker finds its fill. */
  entry: z
    .object({ action: actionSchema, intent: entryIntentSchema, instrument: instrumentSchema, others: decimalSchema })
    .nullable(),
});
export type TrackedOrder = z.infer<typeof trackedOrderSchema>;

export function claimedAt(order: TrackedOrder): number {
  return order.sendBy - SEND_WITHIN_MS;
}

export function requestOf({ clientId, symbol, purpose, side, quantity, stopPrice }: TrackedOrder): OrderRequest {
  const kind = purpose === 'stop' ? 'stop' : 'market';
  return { clientId, symbol, kind, side, quantity, stopPrice, reduceOnly: purpose !== 'entry' };
}

/** An order in its first seconds is merely in flight, so symbols that enter together do not block each other. */
export function isUnresolved(order: TrackedOrder, now: number): boolean {
  return order.state === 'unanswered' || (order.state !== 'resting' && now > order.since + SEND_WITHIN_MS);
}

/** Adds a lookup that found nothing, if it was asked late enough to prove something. */
export function addMiss(misses: number[], askedAt: number, order: TrackedOrder, receiveWindowMs: number): number[] {
  const earliest = Math.max(order.sendBy + receiveWindowMs + GRACE_MS, (misses.at(-1) ?? 0) + MISS_SPACING_MS);
  return askedAt >= earliest ? [...misses, askedAt] : misses;
}

export function isMissing(misses: number[]): boolean {
  return misses.length >= MISSES_NEEDED;
}

/** A market order that left a trace is not given up merely because lookups lag. */
export function isInDoubt(order: TrackedOrder, now: number): boolean {
  return order.purpose !== 'stop' && now < order.sendBy + DOUBT_MS;
}
