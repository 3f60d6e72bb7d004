import { CHANNELS, type ChannelName } from '../../domain/chat/channels.js';
import { stillWaits } from '../../domain/chat/waiting-alert.js';
import type { Alert } from '../../domain/records/notice.js';
import { isoTime } from '../../domain/time.js';
import { ALERT_CHANNELS, ALERTS } from '../../ports/alert-collections.js';
import type { Core } from '../context.js';

export interface AlertStatus extends Omit<Alert, 'kind'> {
  raisedAt: string;
  /** With each channel's latest failure. Empty on AWS until the function that sends has seen the alert. */
  waitsFor: { channel: ChannelName; problem: string | null }[];
}

/** Oldest first. */
export async function readWaitingAlerts({ store, clock }: Core): Promise<AlertStatus[]> {
  const alerts = (await store.list(ALERTS)).filter(({ value }) => stillWaits(value, clock.now()));
  const states = alerts.length > 0 ? await store.list(ALERT_CHANNELS) : [];
  return alerts.map(({ value: { channels, raisedAt, ...alert } }) => ({
    ...alert,
    raisedAt: isoTime(raisedAt),
    waitsFor: CHANNELS.filter((channel) => channels?.[channel]).map((channel) => ({
      channel,
      problem: states.find(({ key }) => key === channel)?.value.problem ?? null,
    })),
  }));
}
