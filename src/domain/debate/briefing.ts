import * as z from 'zod';
import { snapshotSchema } from '../market/snapshot.js';
import type { Consensus } from './consensus.js';
import type { Analyses, Case, Report } from './replies.js';
import type { Summary } from './summary.js';

/** What every agent is told about one decision. */
export const briefingSchema = z.object({
  id: z.string(),
  symbol: z.string(),
  asOf: z.number(),
  /** The last quote, against which the cost of the debate's delay is measured. */
  price: z.number(),
  snapshot: snapshotSchema,
  question: z.string().nullable(),
  position: z
    .object({
      side: z.enum(['long', 'short']),
      quantity: z.string(),
      entryPrice: z.number(),
      stop: z.number(),
      target: z.number().nullable(),
      openedAt: z.number(),
      /** The judge's reason when it was opened. */
      reason: z.string(),
    })
    .nullable(),
  /** The account's other positions, each with its floating profit in percent. */
  otherPositions: z.array(z.object({ symbol: z.string(), side: z.enum(['long', 'short']), pnlPct: z.number() })),
  lessons: z.array(z.object({ id: z.string(), text: z.string(), weight: z.number() })),
});
export type Briefing = z.infer<typeof briefingSchema>;

/** For a record of format 1 that holds a briefing, which named no other position. */
export function withOtherPositions(stored: unknown): unknown {
  const record = stored as { briefing: object | null };
  return { ...record, briefing: record.briefing && { ...record.briefing, otherPositions: [] } };
}

export interface Debate {
  bull: Case;
  bear: Case;
  summary: Summary;
}

/** What the judge hears. `analyses` are the revised ones where analysts revised. */
export interface Hearing {
  analyses: Analyses;
  guests: Report[];
  consensus: Consensus;
  debate: Debate | null;
}
