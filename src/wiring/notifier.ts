import type { ChatOptions } from '../adapters/chat/chat-notifier.js';
import { activeChannels } from '../domain/chat/channels.js';
import { messageOf } from '../domain/errors.js';
import type { Notifier } from '../ports/notifier.js';

type Options = Omit<ChatOptions, 'warn'> & Partial<ChatOptions>;

/** Sends to every channel whose secret is set. The chat code loads with the first notice, so never without a channel. */
export function createChatNotifier({ warn = console.warn, ...options }: Options): Notifier {
  if (activeChannels(options.secrets).length === 0) return { notify() {}, async flush() {} };
  let loaded: Promise<Notifier> | undefined;
  const failed = (error: unknown): void => warn(`Chat: ${messageOf(error)}`);
  return {
    notify(notice) {
      loaded ??= import('../adapters/chat/chat-notifier.js').then(({ chatNotifier }) =>
        chatNotifier({ ...options, warn }),
      );
      loaded.then((notifier) => notifier.notify(notice)).catch(failed);
    },
    async flush() {
      await loaded?.then((notifier) => notifier.flush()).catch(failed);
    },
  };
}
