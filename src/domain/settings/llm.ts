import * as z from 'zod';
import { ROLES } from '../debate/roles.js';

export const BACKENDS = ['rules', 'openai', 'groq', 'ollama', 'deepseek', 'openrouter', 'compatible'] as const;
export type Backend = (typeof BACKENDS)[number];

/** From the strictest to the loosest: a JSON schema, any JSON object, or the prompt's word alone. */
export const REPLY_FORMATS = ['schema', 'json', 'text'] as const;
export type ReplyFormat = (typeof REPLY_FORMATS)[number];

/** A role's waits, retries and repair all end by then, which leaves a 300 s Lambda the time to save the outcome. */
export const ROLE_DEADLINE_SECONDS = 280;

const usdPerMillion = z.number().min(0);
const priceSchema = z.strictObject({
  input: usdPerMillion,
  output: usdPerMillion,
  cachedInput: usdPerMillion.optional(),
});
export type Price = z.infer<typeof priceSchema>;

const choiceSchema = z.strictObject({
  backend: z.enum(BACKENDS).optional(),
  model: z.string().trim().min(1).max(200).optional(),
  baseUrl: z
    .url({ protocol: /^https?$/ })
    .refine((url) => !/^\w+:\/\/[^/]*@|[?#]/.test(url), 'must hold no password or query: keys belong in .env')
    .optional(),
  /** The fixed prefix keeps a config from pointing an exchange's or another provider's secret at a model. */
  keyName: z
    .string()
    .regex(/^COMPATIBLE_([A-Z\d]+_)*API_KEY$/, 'must look like COMPATIBLE_GEMINI_API_KEY')
    .optional(),
  price: priceSchema.optional(),
  trainingCutoff: z.iso.date().optional(),
  replyFormat: z.enum(REPLY_FORMATS).optional(),
  reasoningEffort: z.enum(['none', 'minimal', 'low', 'medium', 'high', 'xhigh']).optional(),
  temperature: z.number().min(0).max(2).optional(),
  maxOutputTokens: z.int().min(256).max(200_000).optional(),
  contextTokens: z.int().min(2048).optional(),
  timeoutSeconds: z.number().positive().max(ROLE_DEADLINE_SECONDS).optional(),
});
export type ChoiceSettings = z.infer<typeof choiceSchema>;

export const embeddingsSchema = choiceSchema.pick({ baseUrl: true, keyName: true }).extend({
  backend: z.enum(['openai', 'ollama', 'openrouter', 'compatible']),
  model: choiceSchema.shape.model.unwrap(),
  price: z.strictObject({ input: usdPerMillion, output: usdPerMillion.default(0) }).optional(),
});

export const llmSchema = choiceSchema.extend({
  backend: z.enum(BACKENDS).default('rules'),
  roles: z.partialRecord(z.enum(ROLES), choiceSchema).default({}),
  budget: z
    .strictObject({
      runUsd: z.number().min(0).default(1),
      dayUsd: z.number().min(0).default(10),
      runCalls: z.int().min(0).default(30),
      /** Left out, it grows with the number of symbols. */
      dayCalls: z.int().min(0).optional(),
    })
    .prefault({}),
  /** A folder whose templates replace the shipped ones of the same name. */
  promptsDir: z.string().min(1).optional(),
});
