import type { ChatOptions } from '../adapters/chat/chat-notifier.js';
import { activeChannels } from '../domain/chat/channels.js';
import type { Notifier } from '../ports/notifier.js';

/** Sends to every channel whose secret is set. Without one, the chat code is not loaded and no alert is stored. */
export async function createChatNotifier(options: Omit<ChatOptions, 'warn'>): Promise<Notifier> {
  if (activeChannels(options.secrets).length === 0) return { notify() {}, async flush() {} };
  const { chatNotifier } = await import('../adapters/chat/chat-notifier.js');
  return chatNotifier({ ...options, warn: console.warn });
}
