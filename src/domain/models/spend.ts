import * as z from 'zod';
import { type Decimal, dec, decimalSchema, toDecimal } from '../decimal.js';
import { ROLE_DEADLINE_SECONDS } from '../settings/llm.js';

/** What one run or one day has used. */
export const spendSchema = z.object({
  calls: z.number(),
  settledUsd: decimalSchema,
  /** The worst case of each paid call in flight. One whose process died stays here, and so stays counted. */
  holds: z.record(z.string(), z.object({ usd: decimalSchema, since: z.number() })),
  /** Who raised the alert, so that it is raised once. */
  alertedBy: z.string().nullable(),
});
export type Spend = z.infer<typeof spendSchema>;

export const NO_SPEND: Spend = { calls: 0, settledUsd: '0', holds: {}, alertedBy: null };

export interface Limits {
  calls: number;
  usd: number;
}

export interface Reservation {
  id: string;
  usd: Decimal;
  time: number;
}

/** `wait` means that only calls in flight are in the way, and they usually cost far less than their worst case. */
export type Standing = 'granted' | 'wait' | 'calls_spent' | 'usd_spent';

/** Settled dollars, and the holds that were taken by `before`. */
export function committedUsd(spend: Spend, before = Number.POSITIVE_INFINITY): Decimal {
  const holds = Object.values(spend.holds).filter(({ since }) => since <= before);
  return toDecimal(holds.reduce((sum, { usd }) => sum.plus(usd), dec(spend.settledUsd)));
}

export function standingOf(spend: Spend, reservation: Reservation, limits: Limits): Standing {
  if (reservation.id in spend.holds) return 'granted';
  if (spend.calls >= limits.calls) return 'calls_spent';
  const fits = (used: Decimal): boolean => Number(dec(used).plus(reservation.usd)) <= limits.usd;
  if (reservation.usd === '0' || fits(committedUsd(spend))) return 'granted';
  return fits(committedUsd(spend, reservation.time - ROLE_DEADLINE_SECONDS * 1000)) ? 'wait' : 'usd_spent';
}

export function reserve(spend: Spend, { id, usd, time }: Reservation): Spend {
  if (id in spend.holds) return spend;
  const holds = usd === '0' ? spend.holds : { ...spend.holds, [id]: { usd, since: time } };
  return { ...spend, calls: spend.calls + 1, holds };
}

/** Replaces a hold with the real cost. Done twice, it counts once. */
export function settle(spend: Spend, id: string, usd: Decimal): Spend {
  const { [id]: hold, ...holds } = spend.holds;
  return hold ? { ...spend, holds, settledUsd: toDecimal(dec(spend.settledUsd).plus(usd)) } : spend;
}
