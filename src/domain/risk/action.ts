import * as z from 'zod';
import { decimalSchema } from '../decimal.js';
import { REGIMES } from '../market/snapshot.js';

export const sideSchema = z.enum(['long', 'short']);
export type Side = z.infer<typeof sideSchema>;

export function signOf(side: Side): 1 | -1 {
  return side === 'long' ? 1 : -1;
}

/** Why code did not trade. The code is stable; `numbers` holds what was compared. */
export interface Denial {
  code: string;
  message: string;
  numbers: Record<string, number>;
}

/** The part of a verdict and its market that sizing needs. */
export const entryIntentSchema = z.object({
  side: sideSchema,
  confidence: z.number(),
  target: z.number().nullable(),
  regime: z.enum(REGIMES),
  atr: z.number(),
  reason: z.string(),
});
export type EntryIntent = z.infer<typeof entryIntentSchema>;

/** The levels of a trade, whether it was taken or refused. A trade that `trails` takes no profit at its target. */
export const proposalSchema = z.object({
  side: sideSchema,
  price: z.number(),
  stop: z.number(),
  target: z.number().nullable(),
  trails: z.boolean(),
});
export type Proposal = z.infer<typeof proposalSchema>;

export const actionSchema = z.object({
  kind: z.enum(['enter', 'exit', 'hold']),
  side: sideSchema.nullable(),
  quantity: decimalSchema.nullable(),
  price: decimalSchema.nullable(),
  stop: decimalSchema.nullable(),
  /** A hold's reason, the limit that bound an entry's size, or an exit's cause. */
  code: z.string(),
  message: z.string(),
  numbers: z.record(z.string(), z.number()),
  /** Set for an entry, and for a refused one so that the gate can be scored. */
  proposal: proposalSchema.nullable(),
});
export type Action = z.infer<typeof actionSchema>;

export function hold({ code, message, numbers }: Denial, proposal: Proposal | null = null): Action {
  return { kind: 'hold', side: null, quantity: null, price: null, stop: null, code, message, numbers, proposal };
}

/** What the gate hands to execution. It carries no news, and is void after `expiresAt`. */
export const planSchema = z.object({
  id: z.string(),
  symbol: z.string(),
  /** When the price below was seen. */
  decidedAt: z.number(),
  decisionPrice: z.number(),
  expiresAt: z.number(),
  action: actionSchema,
  /** Set for an entry, so that the gates can run again on a fresh quote. */
  intent: entryIntentSchema.nullable(),
  /** Set for an exit: the position that the judge ruled on. */
  positionId: z.string().nullable(),
});
export type Plan = z.infer<typeof planSchema>;
