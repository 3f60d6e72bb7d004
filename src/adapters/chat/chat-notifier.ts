import { setTimeout } from 'node:timers/promises';
import { activeChannels } from '../../domain/chat/channels.js';
import { messageLabel, renderNotice } from '../../domain/chat/render-notice.js';
import { messageOf } from '../../domain/errors.js';
import type { Settings } from '../../domain/settings/settings.js';
import type { Clock } from '../../ports/clock.js';
import type { Notifier } from '../../ports/notifier.js';
import type { Secrets } from '../../ports/secrets.js';
import { Outbox } from './outbox.js';
import { openChannel } from './services.js';
import { splitMessage } from './split-message.js';
import { within } from './within.js';

/** Signatures and rate limits go by real time, and only `flush` keeps the process alive for them. */
const backgroundClock: Clock = { now: () => Date.now(), sleep: (ms) => setTimeout(ms, undefined, { ref: false }) };

export interface ChatOptions {
  settings: Settings;
  secrets: Secrets;
  /** Hears of every message that could not be delivered. The line holds no secret. */
  warn(line: string): void;
  /** The longest that `flush` waits. The default suits a command that someone is watching. */
  flushMs?: number;
}

export function chatNotifier(
  { settings, secrets, warn, flushMs = 5000 }: ChatOptions,
  clock = backgroundClock,
): Notifier {
  const outboxes = activeChannels(secrets).flatMap((name) => {
    try {
      return new Outbox(openChannel(name, secrets, settings), clock, warn);
    } catch (error) {
      warn(messageOf(error));
      return [];
    }
  });
  return {
    notify(notice) {
      if (settings.chat.mute.some((kind) => kind === notice.kind)) return;
      const text = renderNotice(notice, settings);
      for (const outbox of outboxes) {
        for (const part of splitMessage(text, messageLabel(settings), outbox.channel)) outbox.add(part);
      }
    },
    async flush() {
      await within(flushMs, Promise.all(outboxes.map((outbox) => outbox.drained())));
      for (const { channel, pending } of outboxes) {
        if (pending > 0) warn(`${channel.name} still has ${pending} undelivered after ${flushMs / 1000} s.`);
      }
    },
  };
}
