import * as z from 'zod';

const percent = z.number().positive().max(100);

export const regimeSettingsSchema = z
  .strictObject({
    volatileRatio: z.number().min(1).default(1.5),
    trendingAdx: percent.default(25),
    rangingAdx: percent.default(20),
    /** A feed that is further behind than this allows no entry and no model call. */
    staleCandles: z.int().min(1).default(2),
  })
  .refine((regime) => regime.rangingAdx <= regime.trendingAdx, 'rangingAdx must not be above trendingAdx');

type Tier = { sizePct: number; stopPct: number };

function tier(sizePct: number, stopPct: number): z.ZodPrefault<z.ZodType<Tier, Partial<Tier>>> {
  return z.strictObject({ sizePct: percent.default(sizePct), stopPct: percent.max(50).default(stopPct) }).prefault({});
}

export const riskSchema = z.strictObject({
  profile: z.enum(['adaptive', 'table']).default('adaptive'),
  minConfidence: percent.default(40),
  table: z
    .strictObject({
      highAbove: percent.default(80),
      mediumFrom: percent.default(60),
      high: tier(100, 1.5),
      medium: tier(75, 3),
      low: tier(50, 5),
    })
    .prefault({}),
  /** A symbol's share of equity. Symbols left out share the rest equally. */
  allocationPct: z
    .record(z.string(), percent)
    .refine((shares) => Object.values(shares).reduce((a, b) => a + b, 0) <= 100, 'adds up to more than 100')
    .default({}),
  maxExposurePct: z.number().positive().max(1000).default(100),
  /** What all positions and pending entries together may lose at their stops. Its default depends on the profile. */
  maxOpenRiskPct: percent.optional(),
  maxPositions: z.int().min(1).optional(),
  riskPerTradePct: percent.default(1),
  kellyFraction: z.number().positive().max(1).default(0.25),
  minRewardRisk: z.number().min(0).default(1.5),
  maxRewardStops: z.number().positive().default(4),
  stopAtr: z.number().min(0).default(5),
  trailAtr: z.number().positive().default(8),
  volatileSize: z.number().positive().max(1).default(0.5),
  volatileStop: z.number().min(1).default(1.5),
});
