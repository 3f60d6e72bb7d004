import { DAY_MS, HOUR_MS } from '../time.js';

/** A daily row is stamped with the start of the day it covers, and published about three hours after that day ends. */
export function dailyKnownAt(dayStart: number): number {
  return dayStart + DAY_MS + 3 * HOUR_MS;
}

/** The index is published for the day that is starting, a little after its stamp. An hour allows for the delay. */
export function fearGreedKnownAt(stamp: number): number {
  return stamp + HOUR_MS;
}
