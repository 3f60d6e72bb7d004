import * as z from 'zod';
import { type Scorebook, scorebookSchema } from '../../domain/scoring/scorebook.js';
import { scorebookFromFormat1 } from '../../domain/scoring/upgrade-scorebook.js';
import type { Collection } from '../../ports/store.js';

/** Keyed by symbol. */
export const SCOREBOOKS: Collection<Scorebook> = {
  name: 'scorebook',
  format: 2,
  schema: scorebookSchema,
  upgrades: [scorebookFromFormat1],
};

const dailyMarkSchema = z.object({ time: z.number(), symbol: z.string(), price: z.number(), profit: z.number() });
export type DailyMark = z.infer<typeof dailyMarkSchema>;

/**
 * The account's profit and a symbol's price at that symbol's first decision of each UTC day. Keys sort by day. It
 * holds profit, not equity, so that a change of `capital` draws no gain or loss.
 */
export const DAILY_MARKS: Collection<DailyMark> = { name: 'daily', format: 1, schema: dailyMarkSchema };
