import { activeChannels } from '../domain/chat/channels.js';
import { messageOf } from '../domain/errors.js';
import type { Settings } from '../domain/settings/settings.js';
import type { Notifier } from '../ports/notifier.js';
import type { Secrets } from '../ports/secrets.js';

interface ChatOptions {
  settings: Settings;
  secrets: Secrets;
  /** Hears of every message that could not be delivered. The line holds no secret. */
  warn?: (line: string) => void;
}

/** Sends to every channel whose secret is set. The chat code loads with the first notice, so never without a channel. */
export function createChatNotifier({ settings, secrets, warn = console.warn }: ChatOptions): Notifier {
  if (activeChannels(secrets).length === 0) return { notify() {}, async flush() {} };
  let loaded: Promise<Notifier> | undefined;
  const failed = (error: unknown): void => warn(`Chat: ${messageOf(error)}`);
  return {
    notify(notice) {
      loaded ??= import('../adapters/chat/chat-notifier.js').then(({ chatNotifier }) =>
        chatNotifier(settings, secrets, warn),
      );
      loaded.then((notifier) => notifier.notify(notice)).catch(failed);
    },
    async flush() {
      await loaded?.then((notifier) => notifier.flush()).catch(failed);
    },
  };
}
