import * as z from 'zod';
import { ANALYSTS, type Analyst, SIGNALS } from './roles.js';

const confidence = z.number().min(0).max(100);
/** Who spoke: `rules`, `backend/model`, or a guest's name. */
const speaker = z.string();

export const reportSchema = z.object({
  recommendation: z.enum(SIGNALS),
  confidence,
  reasoning: z.string(),
  metadata: z.record(z.string(), z.union([z.string(), z.number(), z.null()])),
  /** The knowledge-base passages the analyst was given. */
  passages: z.array(z.string()),
  speaker,
});
export type Report = z.infer<typeof reportSchema>;

/** `failed` tells a model that gave no usable reply from an analyst that had no data. */
export const absenceSchema = z.object({ absent: z.string(), failed: z.boolean() });
export type Absence = z.infer<typeof absenceSchema>;

export const analysisSchema = z.union([reportSchema, absenceSchema]);
export type Analysis = Report | Absence;
export const analysesSchema = z.record(z.enum(ANALYSTS), analysisSchema);
export type Analyses = Record<Analyst, Analysis>;

export function isReport(analysis: Analysis): analysis is Report {
  return !('absent' in analysis);
}

/** A bull's or bear's case as it was made, before the fact check. */
export interface Plea {
  confidence: number;
  arguments: { claim: string; evidence: { fact: string; value: number }[] }[];
  speaker: string;
}

export const caseSchema = z.object({
  /** The stated confidence, shrunk to the share of verified arguments. */
  confidence,
  statedConfidence: confidence,
  arguments: z.array(
    z.object({
      claim: z.string(),
      evidence: z.array(
        z.object({ fact: z.string(), value: z.number(), actual: z.number().nullable(), matches: z.boolean() }),
      ),
      verified: z.boolean(),
    }),
  ),
  speaker,
});
export type Case = z.infer<typeof caseSchema>;

export const JUDGE_STEPS = [
  'trend',
  'entry_signal',
  'sentiment_check',
  'lesson_match',
  'risk_calculation',
  'decision',
] as const;

export const RISK_LEVELS = ['LOW', 'MEDIUM', 'HIGH'] as const;
export const REVIEW_HOURS = { min: 1, max: 168 };

export const verdictSchema = z.object({
  steps: z.record(z.enum(JUDGE_STEPS), z.string()),
  signal: z.enum(SIGNALS),
  confidence,
  target: z.number().nullable(),
  reason: z.string(),
  risk_level: z.enum(RISK_LEVELS),
  next_review_hours: z.number().min(REVIEW_HOURS.min).max(REVIEW_HOURS.max),
  speaker,
});
export type Verdict = z.infer<typeof verdictSchema>;
