import * as z from 'zod';
import { type Facts, factsSchema } from './facts.js';
import { headlineSchema } from './history.js';

export const REGIMES = ['VOLATILE', 'TRENDING', 'RANGING', 'UNCLEAR'] as const;
export type RegimeName = (typeof REGIMES)[number];

export const regimeSchema = z.object({
  name: z.enum(REGIMES),
  /** Null when prices never moved. */
  adx: z.number().nullable(),
  /** 1 when +DI leads, -1 when -DI leads. */
  direction: z.literal([1, 0, -1]),
  reason: z.string(),
});
export type Regime = z.infer<typeof regimeSchema>;

/** The indicators at the close of one candle. */
export interface Reading {
  closeTime: number;
  facts: Facts & { close: number };
}

export const snapshotSchema = z.object({
  /** When the newest candle closed. */
  closeTime: z.number(),
  timeframe: z.string(),
  stale: z.boolean(),
  regime: regimeSchema,
  facts: factsSchema,
  /** When each feed's fact became known. Every other fact is known at `closeTime`. */
  knownAt: factsSchema,
  headlines: z.array(headlineSchema),
  /** Feeds that gave nothing, each with the reason. */
  missing: z.record(z.string(), z.string()),
});
export type Snapshot = z.infer<typeof snapshotSchema>;

export type FeedReading = Pick<Snapshot, 'facts' | 'knownAt' | 'headlines' | 'missing'>;
