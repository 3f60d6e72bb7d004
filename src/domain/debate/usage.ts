import * as z from 'zod';
import { dec, decimalSchema, toDecimal } from '../decimal.js';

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

export function addUsage(a: Usage, b: Usage): Usage {
  return {
    calls: a.calls + b.calls,
    unusable: a.unusable + b.unusable,
    inputTokens: a.inputTokens + b.inputTokens,
    outputTokens: a.outputTokens + b.outputTokens,
    costUsd: toDecimal(dec(a.costUsd).plus(b.costUsd)),
  };
}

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

export function usageOf({ problem, inputTokens, outputTokens, costUsd }: CallRecord): Usage {
  return { calls: 1, unusable: problem === null ? 0 : 1, inputTokens, outputTokens, costUsd };
}
