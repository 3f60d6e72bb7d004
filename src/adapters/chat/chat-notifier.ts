import { setTimeout } from 'node:timers/promises';
import { activeChannels, CHANNEL_TITLES } from '../../domain/chat/channels.js';
import { isMuted, messageLabel, renderNotice } from '../../domain/chat/render-notice.js';
import { addressed, type KeyedAlert, waitingAlert, waitingText } from '../../domain/chat/waiting-alert.js';
import { messageOf } from '../../domain/errors.js';
import type { Settings } from '../../domain/settings/settings.js';
import type { Clock } from '../../ports/clock.js';
import type { Notifier } from '../../ports/notifier.js';
import type { Secrets } from '../../ports/secrets.js';
import type { Store } from '../../ports/store.js';
import { AlertSender } from './alert-sender.js';
import { Outbox } from './outbox.js';
import { PacedChannel } from './paced-channel.js';
import { openChannel } from './services.js';
import { splitMessage } from './split-message.js';
import { type UnsavedAlert, WaitingAlerts } from './waiting-alerts.js';
import { within } from './within.js';

/** Signatures and rate limits go by real time, and only `flush` keeps the process alive for them. */
const backgroundClock: Clock = { now: () => Date.now(), sleep: (ms) => setTimeout(ms, undefined, { ref: false }) };

export interface ChatOptions {
  settings: Settings;
  secrets: Secrets;
  store: Store;
  /** Hears of every message that could not be delivered. The line holds no secret. */
  warn(line: string): void;
  /** The longest that `flush` waits. The default suits a command that someone is watching. */
  flushMs?: number;
}

export interface ChatNotifier extends Required<Notifier> {
  /** `handedOver` are alerts that another worker raised. They are sent even if the store is away. */
  sendWaiting(handedOver?: readonly UnsavedAlert[]): void;
}

export function chatNotifier(
  { settings, secrets, store, warn, flushMs = 5000 }: ChatOptions,
  clock = backgroundClock,
): ChatNotifier {
  const names = activeChannels(secrets);
  const alerts = new WaitingAlerts(store, clock);
  let alerting = false;

  async function list(): Promise<KeyedAlert[]> {
    return (await alerts.list()).map(({ key, alert }) => {
      const entry = { key, alert: addressed(alert, names) };
      if (!alert.channels) alerts.note(entry);
      return entry;
    });
  }

  const channels = names.flatMap((name) => {
    try {
      const paced = new PacedChannel(openChannel(name, secrets, settings), clock);
      const sender = new AlertSender(name, paced, { settings, store, clock, alerts, list, warn });
      return { channel: paced.channel, outbox: new Outbox(paced, clock, warn), sender };
    } catch (error) {
      warn(messageOf(error));
      return [];
    }
  });

  function sendWaiting(handedOver: readonly UnsavedAlert[] = []): void {
    alerting = true;
    for (const entry of handedOver) alerts.note({ ...entry, alert: addressed(entry.alert, names) });
    for (const { sender } of channels) sender.wake();
  }

  async function reportWaiting(): Promise<void> {
    const waiting = await list();
    for (const name of names) {
      const count = waiting.filter(({ alert }) => alert.channels?.[name]).length;
      if (count > 0) warn(`${waitingText(count, CHANNEL_TITLES[name])}. \`tribunal status\` shows more.`);
    }
    if (waiting.length > 0)
      await within(flushMs, alerts.save()).catch((error) => warn(`Alerts could not be stored: ${messageOf(error)}`));
  }

  return {
    notify(notice) {
      if (notice.kind === 'alert') {
        alerts.add(addressed(waitingAlert(notice, clock.now()), names));
        sendWaiting();
      } else if (!isMuted(notice, settings)) {
        const text = renderNotice(notice, settings);
        for (const { channel, outbox } of channels) {
          for (const part of splitMessage(text, messageLabel(settings), channel)) outbox.add(part);
        }
      }
    },
    stored: () => alerts.save(),
    sendWaiting,
    async flush() {
      await within(
        flushMs,
        Promise.all(channels.flatMap(({ outbox, sender }) => [outbox.drained(), sender.drained()])),
      );
      for (const { channel, outbox } of channels) {
        if (outbox.pending > 0)
          warn(`${channel.name} still has ${outbox.pending} undelivered after ${flushMs / 1000} s.`);
      }
      if (alerting) await reportWaiting();
      alerting = false;
    },
  };
}
