import * as z from 'zod';
import { type Scorebook, scorebookSchema } from '../../domain/scoring/scorebook.js';
import type { Collection } from '../../ports/store.js';

/** Keyed by symbol. */
export const SCOREBOOKS: Collection<Scorebook> = { name: 'scorebook', format: 1, schema: scorebookSchema };

const dailyMarkSchema = z.object({ time: z.number(), symbol: z.string(), price: z.number(), equity: z.number() });
export type DailyMark = z.infer<typeof dailyMarkSchema>;

/** The account's equity and a symbol's price at that symbol's first decision of each UTC day. Keys sort by day. */
export const DAILY_MARKS: Collection<DailyMark> = { name: 'daily', format: 1, schema: dailyMarkSchema };
