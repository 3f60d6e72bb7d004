import { IANAZone } from 'luxon';
import { DAY_MS, MINUTE_MS } from '../time.js';

/** When the next day begins in a zone. It takes tens of microseconds, so the account keeps the answer for the day. */
export function nextMidnight(now: number, timezone: string): number {
  const offsetAt = (time: number): number => IANAZone.create(timezone).offset(time) * MINUTE_MS;
  const offset = offsetAt(now);
  const wallMidnight = (Math.floor((now + offset) / DAY_MS) + 1) * DAY_MS;
  const later = offsetAt(wallMidnight - offset);
  // Where the clocks skip midnight itself, the day begins at the jump.
  const moved = later !== offset && offsetAt(wallMidnight - later) === later;
  return wallMidnight - (moved ? later : offset);
}
