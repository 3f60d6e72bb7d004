import { setTimeout } from 'node:timers/promises';
import type { Clock } from '../../ports/clock.js';

export const systemClock: Clock = { now: () => Date.now(), sleep: (ms) => setTimeout(ms) };

/** A clock that moves only when it is set or slept on. */
export class ReplayClock implements Clock {
  constructor(public time: number) {}

  now(): number {
    return this.time;
  }

  async sleep(ms: number): Promise<void> {
    this.time += ms;
  }
}
