import type { Settings } from '../settings/settings.js';
import { isoTime } from '../time.js';
import { zoneOffsetMs } from '../triggers/zone.js';

/** Cuts to at most `limit` UTF-16 units, never inside a character. */
export function clip(text: string, limit: number): string {
  return text.length <= limit ? text : `${text.slice(0, limit - 1).replace(/\p{Cs}$/u, '')}…`;
}

/** Outside text on one bounded line, so that it cannot pass for a line of Tribunal's own. */
export function oneLine(text: string, limit: number): string {
  return clip(text.replace(/[\s\p{Cc}\p{Cs}\p{Bidi_Control}]+/gu, ' ').trim(), limit);
}

/** Keeps eight significant digits, which shows both a cent of BTC and a price of 0.00001234. */
export function price(value: number | string): string {
  return Number(value).toLocaleString('en-US', { maximumSignificantDigits: 8 });
}

export function money(value: number | string): string {
  return Number(value).toLocaleString('en-US', { minimumFractionDigits: 2, maximumFractionDigits: 2 });
}

export function signed(value: number | string): string {
  const size = money(Math.abs(Number(value)));
  return size === '0.00' ? size : `${Number(value) < 0 ? '-' : '+'}${size}`;
}

/** `2025-07-11 08:25`, in the schedule's zone. */
function localTime(time: number, { schedule }: Settings): string {
  return isoTime(time + zoneOffsetMs(schedule.timezone, time))
    .slice(0, 16)
    .replace('T', ' ');
}

export function zonedTime(time: number, settings: Settings): string {
  return `${localTime(time, settings)} (${settings.schedule.timezone})`;
}

export function lines(...parts: (string | false | null | undefined)[]): string {
  return parts.filter((part) => typeof part === 'string').join('\n');
}
