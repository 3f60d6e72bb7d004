import * as z from 'zod';
import { ROLES } from '../debate/roles.js';
import { REGIMES, type RegimeName } from '../market/snapshot.js';
import type { Prediction } from '../records/prediction.js';
import { isHit } from './horizon.js';

export const CALLERS = [...ROLES, 'vote', 'rules', 'guests'] as const;
export type Caller = (typeof CALLERS)[number];

const BIN_POINTS = 10;
const BIN_STARTS = Array.from({ length: 100 / BIN_POINTS }, (_, bin) => bin * BIN_POINTS);

const callerSchema = z.object({ calls: z.number(), hits: z.number(), squaredError: z.number(), holds: z.number() });
const NO_CALLER: z.infer<typeof callerSchema> = { calls: 0, hits: 0, squaredError: 0, holds: 0 };

const binSchema = z.object({ calls: z.number(), hits: z.number(), confidence: z.number() });
const NO_BIN: z.infer<typeof binSchema> = { calls: 0, hits: 0, confidence: 0 };

/** Each regime's sums, by the caller's name and by the lowest confidence of each of the judge's bins. */
export const callTotalsSchema = z.partialRecord(
  z.enum(REGIMES),
  z.object({ callers: z.record(z.string(), callerSchema), bins: z.record(z.string(), binSchema) }),
);
export type CallTotals = z.infer<typeof callTotalsSchema>;
type RegimeTotals = NonNullable<CallTotals[RegimeName]>;

export const NO_CALLS: CallTotals = {};

export function countCalls(totals: CallTotals, { regime, calls, band_pct }: Prediction, movePct: number): CallTotals {
  if (!regime || !calls.judge) return totals;
  const callers = { ...totals[regime]?.callers };
  let bins = totals[regime]?.bins ?? {};
  for (const caller of CALLERS) {
    const call = calls[caller];
    if (!call) continue;
    const { signal, confidence } = call;
    const hit = isHit(call, movePct, band_pct) ? 1 : 0;
    const error = confidence / 100 - hit;
    const sums = callers[caller] ?? NO_CALLER;
    callers[caller] = {
      calls: sums.calls + 1,
      hits: sums.hits + hit,
      squaredError: sums.squaredError + error * error,
      holds: sums.holds + (signal === 'HOLD' ? 1 : 0),
    };
    if (caller !== 'judge' || signal === 'HOLD') continue;
    const from = Math.min(100 - BIN_POINTS, Math.floor(confidence / BIN_POINTS) * BIN_POINTS);
    const bin = bins[from] ?? NO_BIN;
    bins = { ...bins, [from]: { calls: bin.calls + 1, hits: bin.hits + hit, confidence: bin.confidence + confidence } };
  }
  return { ...totals, [regime]: { callers, bins } };
}

function summed<Field extends string>(
  totals: readonly CallTotals[],
  regimes: readonly RegimeName[],
  pick: (totals: RegimeTotals) => Record<Field, number> | undefined,
  none: Record<Field, number>,
): Record<Field, number> {
  const sum = { ...none };
  for (const ofRegime of totals.flatMap((each) => regimes.flatMap((regime) => each[regime] ?? []))) {
    const sums = pick(ofRegime) ?? none;
    for (const field in sum) sum[field] += sums[field];
  }
  return sum;
}

export interface CallScore {
  calls: number;
  hitRatePct: number;
  /** The mean squared gap between confidence and result. Always saying 50 scores 0.25; lower is better. */
  brier: number;
  holdRatePct: number;
}

/** Null when the caller has no scored call in these regimes. */
export function callScore(
  totals: readonly CallTotals[],
  caller: Caller,
  regimes: readonly RegimeName[],
): CallScore | null {
  const { calls, hits, squaredError, holds } = summed(totals, regimes, ({ callers }) => callers[caller], NO_CALLER);
  if (calls === 0) return null;
  return { calls, hitRatePct: (100 * hits) / calls, brier: squaredError / calls, holdRatePct: (100 * holds) / calls };
}

export interface CalibrationBin {
  /** The bin covers ten points of confidence from here. */
  from: number;
  calls: number;
  meanConfidence: number;
  hitRatePct: number;
}

/** The judge's BUY and SELL calls only, since theirs is the confidence that sizes a position. */
export function calibration(totals: readonly CallTotals[]): CalibrationBin[] {
  return BIN_STARTS.map((from) => {
    const { calls, hits, confidence } = summed(totals, REGIMES, ({ bins }) => bins[from], NO_BIN);
    return { from, calls, meanConfidence: confidence / calls, hitRatePct: (100 * hits) / calls };
  }).filter(({ calls }) => calls > 0);
}
