import * as z from 'zod';

export const scoringSchema = z.strictObject({});
