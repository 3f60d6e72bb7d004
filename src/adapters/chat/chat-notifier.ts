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

const FLUSH_MS = 5000;

/** Signatures and rate limits go by real time, and only `flush` keeps the process alive for them. */
const backgroundClock: Clock = { now: () => Date.now(), sleep: (ms) => setTimeout(ms, undefined, { ref: false }) };

export function chatNotifier(
  settings: Settings,
  secrets: Secrets,
  warn: (line: string) => void,
  clock: Clock = backgroundClock,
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
      await within(FLUSH_MS, Promise.all(outboxes.map((outbox) => outbox.drained())));
      for (const { channel, pending } of outboxes) {
        if (pending > 0) warn(`${channel.name} still has ${pending} undelivered after ${FLUSH_MS / 1000} s.`);
      }
    },
  };
}
