import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';

const PRELOAD = pathToFileURL(resolve('test/support/shifted-clock.mjs'));

/** A running clock that can be set, for servers in this process and, through `env()`, for commands. */
export function shiftedTime(start) {
  const clock = {
    shiftMs: start - Date.now(),
    now: () => Date.now() + clock.shiftMs,
    set(time) {
      clock.shiftMs = time - Date.now();
    },
    env: () => ({ NODE_OPTIONS: `--import=${PRELOAD}`, CLOCK_SHIFT_MS: String(clock.shiftMs) }),
  };
  return clock;
}
