import * as z from 'zod';

export const scheduleSchema = z.strictObject({
  cron: z.string().default('0 8,12,16,20 * * *'),
  timezone: z.string().default('Asia/Shanghai'),
});

export const triggersSchema = z.strictObject({});
