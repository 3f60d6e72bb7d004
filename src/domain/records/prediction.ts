import * as z from 'zod';
import { SIGNALS } from '../debate/roles.js';
import { decimalSchema } from '../decimal.js';
import { REGIMES } from '../market/snapshot.js';
import { proposalSchema, sideSchema } from '../risk/action.js';
import { RUN_STATUSES } from './decision.js';

export const OUTCOMES = [
  'pending',
  'win',
  'loss',
  'flat',
  'avoided_loss',
  'missed_gain',
  'held_gain',
  'held_loss',
  'void',
] as const;
export type Outcome = (typeof OUTCOMES)[number];

const callSchema = z.object({ signal: z.enum(SIGNALS), confidence: z.number() });
export type Call = z.infer<typeof callSchema>;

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
  /** The side that was open when the decision was made. */
  position: sideSchema.nullable(),
  /** Each agent's own call, and the shadow calls `vote` and `rules`. */
  calls: z.record(z.string(), callSchema),
  costUsd: decimalSchema,
  /** A move smaller than this, either way, is flat. */
  band_pct: z.number(),
  /** How far the price had moved at the horizon. */
  move_pct: z.number().nullable(),
  actual_outcome: z.enum(OUTCOMES),
  /** Real money only: a trade's profit stands on its entry, and everything else scores 0. */
  pnl: decimalSchema.nullable(),
  /** The result of the real or shadow trade, in multiples of its risk after costs. */
  r: z.number().nullable(),
});
export type Prediction = z.infer<typeof predictionSchema>;
