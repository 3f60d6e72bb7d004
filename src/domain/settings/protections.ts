import * as z from 'zod';

export const protectionsSchema = z.strictObject({
  dailyLossPct: z.number().positive().max(100).default(5),
  stopStreak: z.int().min(1).default(4),
  stopStreakHours: z.number().positive().default(24),
  cooldownCandles: z.int().min(0).default(2),
  drawdownPct: z.number().positive().max(100).default(15),
  drawdownDays: z.number().positive().default(7),
});
