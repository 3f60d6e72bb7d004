import * as z from 'zod';
import { decimalSchema } from '../decimal.js';
import { REGIMES } from '../market/snapshot.js';
import { sideSchema } from '../risk/action.js';

export const positionSchema = z.object({
  /** The id of the decision that opened it. */
  id: z.string(),
  symbol: z.string(),
  side: sideSchema,
  /** What Tribunal holds now, net of fees taken in the base coin. */
  quantity: decimalSchema,
  entryPrice: decimalSchema,
  openedAt: z.number(),
  stop: decimalSchema,
  target: z.number().nullable(),
  trails: z.boolean(),
  /** The last price seen. */
  mark: z.number(),
  regime: z.enum(REGIMES),
  reason: z.string(),
});
export type Position = z.infer<typeof positionSchema>;

/** The one versioned item of an account. Every change to it is a conditional write. */
export const accountSchema = z.object({
  /** Tribunal's own realised profit, after fees and funding. */
  realised: decimalSchema,
  positions: z.record(z.string(), positionSchema),
  paused: z.boolean(),
  /** The latest scored trades, oldest first, in multiples of their risk after costs. */
  kelly: z.array(z.object({ id: z.string(), r: z.number() })),
});
export type Account = z.infer<typeof accountSchema>;

export const NEW_ACCOUNT: Account = { realised: '0', positions: {}, paused: false, kelly: [] };
