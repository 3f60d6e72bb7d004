import * as z from 'zod';
import { messageOf } from '../errors.js';
import { parseCron } from '../triggers/cron.js';
import { isTimeZone } from '../triggers/zone.js';

const cronSchema = z.string().superRefine((line, context) => {
  try {
    parseCron(line);
  } catch (error) {
    context.addIssue({ code: 'custom', message: messageOf(error) });
  }
});

export const scheduleSchema = z.strictObject({
  cron: cronSchema.default('0 8,12,16,20 * * *'),
  timezone: z
    .string()
    .refine(isTimeZone, 'must be UTC or an IANA zone, such as Asia/Shanghai or America/New_York')
    .default('Asia/Shanghai'),
  /** The pause between one symbol's run and the next, which keeps many symbols inside provider rate limits. */
  staggerSeconds: z.int().min(0).max(300).default(30),
  /** On a model, how many symbols without a position a window debates. */
  maxDebates: z.int().min(1).max(100).default(5),
  /** A window that was not started on time is still run this late. After that it counts as missed. */
  catchUpMinutes: z.int().min(5).max(720).default(30),
});

const enabled = z.boolean().default(true);
const percent = z.number().positive().max(100);
const cooldownMinutes = z.number().min(1).max(10_080);

export const triggersSchema = z.strictObject({
  priceDeviation: z
    .strictObject({ enabled, pct: percent.default(5), cooldownMinutes: cooldownMinutes.default(240) })
    .prefault({}),
  priceSpike: z
    .strictObject({
      enabled,
      pct: percent.default(3),
      withinMinutes: z.int().min(2).max(60).default(10),
      cooldownMinutes: cooldownMinutes.default(60),
    })
    .prefault({}),
  majorNews: z
    .strictObject({
      enabled,
      /** How many different outlets must report the same kind of event. */
      minSources: z.int().min(1).max(10).default(2),
      withinMinutes: z.int().min(5).max(1440).default(60),
      cooldownMinutes: cooldownMinutes.default(240),
    })
    .prefault({}),
  reviewDue: z.strictObject({ enabled, cooldownMinutes: cooldownMinutes.default(60) }).prefault({}),
  signal: z.strictObject({ enabled, cooldownMinutes: cooldownMinutes.default(5) }).prefault({}),
});
