import * as z from 'zod';

export const scoringSchema = z.strictObject({
  /** A call is scored on the price this long after it was made. */
  horizonHours: z.number().min(1).max(168).default(24),
  /** Whether the judge is shown the lessons of closed trades. */
  lessons: z.boolean().default(true),
});
