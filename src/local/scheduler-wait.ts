import { setTimeout } from 'node:timers/promises';
import type { Clock } from '../ports/clock.js';

/** Timers stand still while a machine sleeps, so the clock is looked at this often. */
const LOOK_MS = 250;

/** True once `time` has come, false as soon as the signal is aborted. */
export async function waitUntil(clock: Clock, time: number, signal: AbortSignal): Promise<boolean> {
  while (!signal.aborted && clock.now() < time) await setTimeout(Math.min(LOOK_MS, time - clock.now()));
  return !signal.aborted;
}
