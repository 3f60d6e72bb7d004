import * as z from 'zod';
import { decimalSchema } from '../decimal.js';

export const usageSchema = z.object({
  calls: z.number(),
  /** Calls whose reply could not be used. */
  unusable: z.number(),
  inputTokens: z.number(),
  outputTokens: z.number(),
  costUsd: decimalSchema,
});
export type Usage = z.infer<typeof usageSchema>;

export const NO_USAGE: Usage = { calls: 0, unusable: 0, inputTokens: 0, outputTokens: 0, costUsd: '0' };

/** One model call, kept for audit. */
export const callRecordSchema = z.object({
  decisionId: z.string(),
  role: z.string(),
  purpose: z.enum(['answer', 'revision', 'repair']),
  speaker: z.string(),
  promptVersion: z.string(),
  messages: z.array(z.object({ role: z.string(), content: z.string() })),
  reply: z.string(),
  /** Why the reply was unusable, if it was. */
  problem: z.string().nullable(),
  time: z.number(),
  latencyMs: z.number(),
  inputTokens: z.number(),
  outputTokens: z.number(),
  costUsd: decimalSchema,
});
export type CallRecord = z.infer<typeof callRecordSchema>;
