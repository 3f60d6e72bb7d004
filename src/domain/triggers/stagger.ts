import type { Settings } from '../settings/settings.js';
import { isoTime, MINUTE_MS } from '../time.js';
import type { Trigger } from './trigger.js';

/** The last symbol of an hourly window still starts before the next window. */
const MAX_SPREAD_MS = 50 * MINUTE_MS;

/** The pause between the runs of two symbols. */
export function staggerMs({ schedule, symbols }: Settings): number {
  return Math.min(1000 * schedule.staggerSeconds, Math.floor(MAX_SPREAD_MS / symbols.length));
}

/** When the run in this place of a batch starts, in the whole seconds that a Wait state counts. */
export function startTime(settings: Settings, now: number, place: number): string {
  return `${isoTime(now + place * staggerMs(settings)).slice(0, 19)}Z`;
}

/** It depends on the window alone, so a second delivery adds no run. */
export function windowKey(symbol: string, window: number): string {
  return `schedule:${symbol}:${isoTime(window)}`;
}

/** One run a symbol, spread out from `now` in the order given. */
export function windowTriggers(settings: Settings, symbols: readonly string[], window: number, now: number): Trigger[] {
  return symbols.map((symbol, index) => ({
    kind: 'schedule',
    symbol,
    key: windowKey(symbol, window),
    ...(index > 0 && { startAt: startTime(settings, now, index) }),
    execute: false,
  }));
}
