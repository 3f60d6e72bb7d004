import type { Clock } from '../ports/clock.js';

/** Timers stand still while a machine sleeps, so the clock is looked at this often. */
const LOOK_MS = 250;

/** True once `time` has come, false as soon as the signal is aborted. A clock that is set back does not prolong it. */
export async function waitUntil(clock: Clock, time: number, signal: AbortSignal): Promise<boolean> {
  const endsAt = performance.now() + time - clock.now();
  for (;;) {
    const leftMs = Math.min(time - clock.now(), endsAt - performance.now());
    if (signal.aborted || leftMs <= 0) return !signal.aborted;
    await new Promise((resolve) => setTimeout(resolve, Math.min(LOOK_MS, leftMs)));
  }
}
