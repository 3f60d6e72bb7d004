import * as z from 'zod';
import { TRIGGER_KINDS } from '../../domain/triggers/trigger.js';
import type { Collection } from '../../ports/store.js';

const reviewSchema = z.object({ decisionId: z.string(), trigger: z.enum(TRIGGER_KINDS), dueAt: z.number() });

/** By symbol: when its latest verdict asked to be reviewed. */
export const REVIEWS: Collection<z.infer<typeof reviewSchema>> = { name: 'review', format: 1, schema: reviewSchema };
