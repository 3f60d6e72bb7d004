import { AsyncLocalStorage } from 'node:async_hooks';
import type { Clock } from '../../../ports/clock.js';
import { systemClock } from '../../clock/clocks.js';

/** Who goes first: a stop or an exit, then what one is waiting for, then the rest. */
export const PRIORITIES = ['protective', 'urgent', 'ordinary'] as const;
export type Priority = (typeof PRIORITIES)[number];

/** One attempt to place or amend an order. Until it is `signed`, nothing has left this machine. */
export interface Sending {
  sendBy: number;
  signed: boolean;
}

/** On whose behalf a request is made. ccxt's calls have no place for this, so it travels beside them. */
export interface Caller {
  clock: Clock;
  priority: Priority;
  sending?: Sending;
}

const callers = new AsyncLocalStorage<Caller>();

export function asCaller<T>(caller: Caller, work: () => T): T {
  return callers.run(caller, work);
}

export function currentCaller(): Caller {
  return callers.getStore() ?? { clock: systemClock, priority: 'ordinary' };
}
