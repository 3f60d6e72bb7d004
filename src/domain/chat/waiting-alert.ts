import * as z from 'zod';
import type { Alert, AlertCode } from '../records/notice.js';
import { DAY_MS, isRecent, MINUTE_MS } from '../time.js';
import { CHANNELS, type ChannelName } from './channels.js';

export const ALERT_KEEP_DAYS = 30;
/** A refusal may be the fault of a secret or of a bot's settings, which people mend. */
const REFUSED_KEEP_MS = 7 * DAY_MS;
const REFUSED_RETRY_MS = 15 * MINUTE_MS;

export const waitingAlertSchema = z.object({
  code: z.custom<AlertCode>(),
  symbol: z.string().nullable(),
  message: z.string(),
  raisedAt: z.number(),
  /** The channels that have not taken it, each with its last final refusal. Null until the channels are known. */
  channels: z.partialRecord(z.enum(CHANNELS), z.object({ refusedAt: z.number().nullable() })).nullable(),
});
export type WaitingAlert = z.infer<typeof waitingAlertSchema>;

export interface KeyedAlert {
  key: string;
  alert: WaitingAlert;
}

export function waitingAlert({ code, symbol, message }: Alert, raisedAt: number): WaitingAlert {
  return { code, symbol, message, raisedAt, channels: null };
}

export function addressed(alert: WaitingAlert, names: readonly ChannelName[]): WaitingAlert {
  return alert.channels
    ? alert
    : { ...alert, channels: Object.fromEntries(names.map((name) => [name, { refusedAt: null }])) };
}

export function takenBy(alert: WaitingAlert, name: ChannelName): WaitingAlert {
  const { [name]: _taken, ...channels } = alert.channels ?? {};
  return { ...alert, channels };
}

export function refusedBy(alert: WaitingAlert, name: ChannelName, now: number): WaitingAlert {
  return { ...alert, channels: { ...alert.channels, [name]: { refusedAt: now } } };
}

/** Two workers' views of one alert. A channel that either has seen take it is done with. */
export function merged(one: WaitingAlert, other: WaitingAlert): WaitingAlert {
  if (!one.channels || !other.channels) return one.channels ? one : other;
  const channels = CHANNELS.flatMap((name) => {
    const [a, b] = [one.channels?.[name], other.channels?.[name]];
    return a && b ? [[name, (a.refusedAt ?? 0) > (b.refusedAt ?? 0) ? a : b]] : [];
  });
  return { ...one, channels: Object.fromEntries(channels) };
}

export function stillWaits({ raisedAt, channels }: WaitingAlert, now: number): boolean {
  if (now - raisedAt >= ALERT_KEEP_DAYS * DAY_MS) return false;
  if (!channels) return true;
  return Object.values(channels).some(({ refusedAt }) => refusedAt === null || refusedAt - raisedAt < REFUSED_KEEP_MS);
}

/**
 * What a channel is offered next, in order. Alerts that it has refused wait behind the others, and get a chance now and
 * then. `alone` picks the one that has gone untried for longest, so that no refused alert can hold up another.
 */
export function dueOn(name: ChannelName, waiting: readonly KeyedAlert[], now: number, alone: boolean): KeyedAlert[] {
  const refusedAt = ({ alert }: KeyedAlert): number => alert.channels?.[name]?.refusedAt ?? 0;
  const own = waiting.filter(({ alert }) => alert.channels?.[name]);
  const isTooSoon = own.some((entry) => isRecent(refusedAt(entry), now, REFUSED_RETRY_MS));
  const fresh = own.filter((entry) => refusedAt(entry) === 0);
  const due = fresh.length > 0 || isTooSoon ? fresh : own;
  return alone ? due.sort((a, b) => refusedAt(a) - refusedAt(b)).slice(0, 1) : due;
}

export function waitingText(count: number, channel: string): string {
  return `${count} ${count === 1 ? 'alert waits' : 'alerts wait'} for ${channel}`;
}
