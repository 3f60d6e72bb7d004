import * as z from 'zod';
import { ALERT_KEEP_DAYS, type WaitingAlert, waitingAlertSchema } from '../domain/chat/waiting-alert.js';
import type { Collection } from './store.js';

/** The alerts that some channel has not taken yet. Keys start with the ISO time at which each was raised. */
export const ALERTS: Collection<WaitingAlert> = {
  name: 'alert',
  format: 1,
  schema: waitingAlertSchema,
  keepDays: ALERT_KEEP_DAYS,
};

const channelStateSchema = z.object({
  /** Nobody sends an alert for `waitMs` after `at`: a worker is doing so, or the channel is being given time. */
  at: z.number(),
  waitMs: z.number(),
  sending: z.boolean(),
  /** Passing failures in a row. */
  failures: z.number(),
  /** Why the last attempt failed. It holds no secret. */
  problem: z.string().nullable(),
});
export type ChannelState = z.infer<typeof channelStateSchema>;

/** By channel. */
export const ALERT_CHANNELS: Collection<ChannelState> = {
  name: 'alert-channel',
  format: 1,
  schema: channelStateSchema,
};
