import * as z from 'zod';
import type { Alert } from '../../domain/records/notice.js';
import { utcDay } from '../../domain/time.js';
import type { Collection } from '../../ports/store.js';
import type { Core } from '../context.js';

/** The UTC day on which an alert was last raised, by code and symbol. */
const ALERT_DAYS: Collection<string> = { name: 'alert-day', format: 1, schema: z.string(), keepDays: 2 };

/** For a fault that every run meets until it is mended. It never throws: without the store, it alerts each time. */
export async function alertOnceADay({ store, clock, notifier }: Core, alert: Alert): Promise<void> {
  const key = `${alert.code}#${alert.symbol}`;
  const today = utcDay(clock.now());
  if ((await store.get(ALERT_DAYS, key).catch(() => undefined))?.value === today) return;
  notifier.notify(alert);
  await store.set(ALERT_DAYS, key, today).catch(() => undefined);
}
