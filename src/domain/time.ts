/** Inside Tribunal a time is UTC milliseconds. It becomes ISO 8601 only on the way out. */
export const MINUTE_MS = 60_000;
export const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;

export function isoTime(time: number): string {
  return new Date(time).toISOString();
}

export function isoDate(time: number): string {
  return isoTime(time).slice(0, 10);
}

/** `YYYYMMDD`, without the cost of a full ISO string: a replay asks for thousands. */
export function utcDay(time: number): string {
  const date = new Date(time);
  return String(date.getUTCFullYear() * 10_000 + (date.getUTCMonth() + 1) * 100 + date.getUTCDate());
}

/** Whether less than `spanMs` has passed. A time well ahead of now was read before the clock was set back: it is not. */
export function isRecent(time: number, now: number, spanMs: number): boolean {
  return now - time < spanMs && !isAhead(time, now);
}

/** Further ahead than two workers' clocks differ, so the clock has been set back since `time` was read from it. */
export function isAhead(time: number, now: number): boolean {
  return time - now > MINUTE_MS;
}
