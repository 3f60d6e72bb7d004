import * as z from 'zod';
import { SIGNALS } from '../debate/roles.js';
import { decimalSchema } from '../decimal.js';
import { REGIMES } from '../market/snapshot.js';
import { proposalSchema } from '../risk/action.js';
import { RUN_STATUSES } from './decision.js';

export const OUTCOMES = ['pending', 'win', 'loss', 'flat', 'avoided_loss', 'missed_gain', 'void'] as const;

export const callSchema = z.object({ signal: z.enum(SIGNALS), confidence: z.number() });

/** A decision in brief, with what came of it. Lists, statistics and `predictions.jsonl` are made of these. */
export const predictionSchema = z.object({
  id: z.string(),
  symbol: z.string(),
  time: z.number(),
  status: z.enum(RUN_STATUSES),
  regime: z.enum(REGIMES).nullable(),
  price: z.number().nullable(),
  /** Null for a failed run, which is never a HOLD. */
  signal: z.enum(SIGNALS).nullable(),
  confidence: z.number().nullable(),
  reason: z.string(),
  speaker: z.string().nullable(),
  action: z.enum(['enter', 'exit', 'hold']),
  code: z.string(),
  proposal: proposalSchema.nullable(),
  /** Each agent's own call, and the shadow calls `vote` and `rules`. */
  calls: z.record(z.string(), callSchema),
  costUsd: decimalSchema,
  actual_outcome: z.enum(OUTCOMES),
  pnl: decimalSchema.nullable(),
});
export type Prediction = z.infer<typeof predictionSchema>;
