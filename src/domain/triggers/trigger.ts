import * as z from 'zod';
import { symbolSchema } from '../settings/settings.js';

export const TRIGGER_KINDS = [
  'schedule',
  'price_deviation',
  'price_spike',
  'major_news',
  'signal',
  'review_due',
  'manual',
] as const;

/** The state machine's input. `{}` is a manual run on the first configured symbol. */
export const triggerSchema = z.strictObject({
  kind: z.enum(TRIGGER_KINDS).default('manual'),
  symbol: symbolSchema.optional(),
  question: z.string().max(4000).optional(),
  /** Triggers with the same key are one delivery repeated: only the first debates. */
  key: z.string().min(1).max(200).optional(),
  /** The run waits until then, so that many symbols do not all start at once. */
  startAt: z.iso.datetime().optional(),
  /** With real money, a manual run only advises unless this is true. */
  execute: z.boolean().default(false),
});
export type TriggerKind = (typeof TRIGGER_KINDS)[number];
export type Trigger = z.infer<typeof triggerSchema>;
export type TriggerInput = z.input<typeof triggerSchema>;
