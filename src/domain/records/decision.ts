import * as z from 'zod';
import { briefingSchema } from '../debate/briefing.js';
import { consensusSchema } from '../debate/consensus.js';
import { analysesSchema, caseSchema, reportSchema, verdictSchema } from '../debate/replies.js';
import { summarySchema } from '../debate/summary.js';
import { usageSchema } from '../debate/usage.js';
import { actionSchema } from '../risk/action.js';
import { TRIGGER_KINDS } from '../triggers/trigger.js';

export const RUN_STATUSES = ['decided', 'skipped', 'failed'] as const;

/** The whole record of one run. A part that the run never reached is null. */
export const decisionSchema = z.object({
  id: z.string(),
  symbol: z.string(),
  asOf: z.number(),
  trigger: z.enum(TRIGGER_KINDS),
  status: z.enum(RUN_STATUSES),
  error: z.string().nullable(),
  briefing: briefingSchema.nullable(),
  /** As the judge heard them, after any revision. */
  analysts: analysesSchema.nullable(),
  /** The first reports, when analysts revised. */
  firstAnalysts: analysesSchema.nullable(),
  guests: z.array(reportSchema),
  consensus: consensusSchema.nullable(),
  bull: caseSchema.nullable(),
  bear: caseSchema.nullable(),
  summary: summarySchema.nullable(),
  verdict: verdictSchema.nullable(),
  action: actionSchema,
  usage: usageSchema,
  versions: z.object({ config: z.string(), prompts: z.string() }),
});
export type Decision = z.infer<typeof decisionSchema>;

/** Ids read `20250711-001`: the UTC date and that day's count. */
export function decisionId(day: string, count: number): string {
  return `${day}-${String(count).padStart(3, '0')}`;
}

/** Keys sort in time order even on a day with more than 999 decisions. */
export function decisionKey(id: string): string {
  return id.slice(0, 9) + id.slice(9).padStart(6, '0');
}
