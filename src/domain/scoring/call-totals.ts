import * as z from 'zod';
import { ROLES } from '../debate/roles.js';
import { REGIMES, type RegimeName } from '../market/snapshot.js';
import type { Prediction } from '../records/prediction.js';
import { isHit } from './horizon.js';

/** Stored totals follow this order: add to its end only. */
export const CALLERS = [...ROLES, 'vote', 'rules', 'guests'] as const;
export type Caller = (typeof CALLERS)[number];

const CALL_SUMS = 4;
const BIN_SUMS = 3;
const BINS = 10;
const FIRST_BIN = CALLERS.length * CALL_SUMS;
const NO_SUMS: readonly number[] = Array(FIRST_BIN + BINS * BIN_SUMS).fill(0);
const OFFSETS = new Map<string, number>(CALLERS.map((caller, index) => [caller, index * CALL_SUMS]));

/**
 * One row of sums a regime: each caller's calls, hits, squared errors and holds, then each confidence bin's calls,
 * hits and confidences. Rows are flat because one is copied at every decision of a backtest.
 */
export const callTotalsSchema = z.record(z.enum(REGIMES), z.array(z.number()).length(NO_SUMS.length).readonly());
export type CallTotals = z.infer<typeof callTotalsSchema>;

export const NO_CALLS: CallTotals = { VOLATILE: NO_SUMS, TRENDING: NO_SUMS, RANGING: NO_SUMS, UNCLEAR: NO_SUMS };

function add(sums: number[], index: number, amount: number): void {
  sums[index] = (sums[index] ?? 0) + amount;
}

export function countCalls(totals: CallTotals, { regime, calls, band_pct }: Prediction, movePct: number): CallTotals {
  if (!regime || !calls.judge) return totals;
  const sums = totals[regime].slice();
  for (const caller in calls) {
    const call = calls[caller];
    const at = OFFSETS.get(caller);
    if (!call || at === undefined) continue;
    const hit = isHit(call, movePct, band_pct) ? 1 : 0;
    const error = call.confidence / 100 - hit;
    add(sums, at, 1);
    add(sums, at + 1, hit);
    add(sums, at + 2, error * error);
    if (call.signal === 'HOLD') add(sums, at + 3, 1);
    else if (caller === 'judge') {
      const bin = FIRST_BIN + BIN_SUMS * Math.min(BINS - 1, Math.floor((call.confidence * BINS) / 100));
      add(sums, bin, 1);
      add(sums, bin + 1, hit);
      add(sums, bin + 2, call.confidence);
    }
  }
  const next = { ...totals };
  next[regime] = sums;
  return next;
}

function sumAt(totals: readonly CallTotals[], regimes: readonly RegimeName[], index: number): number {
  let sum = 0;
  for (const each of totals) for (const regime of regimes) sum += each[regime][index] ?? 0;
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
  const sum = (field: number): number => sumAt(totals, regimes, CALLERS.indexOf(caller) * CALL_SUMS + field);
  const calls = sum(0);
  if (calls === 0) return null;
  return { calls, hitRatePct: (100 * sum(1)) / calls, brier: sum(2) / calls, holdRatePct: (100 * sum(3)) / calls };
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
  return Array.from({ length: BINS }, (_, bin) => {
    const sum = (field: number): number => sumAt(totals, REGIMES, FIRST_BIN + bin * BIN_SUMS + field);
    const calls = sum(0);
    return { from: (100 * bin) / BINS, calls, meanConfidence: sum(2) / calls, hitRatePct: (100 * sum(1)) / calls };
  }).filter(({ calls }) => calls > 0);
}
