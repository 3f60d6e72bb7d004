import * as z from 'zod';
import { oneLine } from '../../domain/chat/format.js';
import { type ChatRequest, readMessage } from '../../domain/chat/read-message.js';
import type { Member } from '../../domain/settings/chat.js';
import { MINUTE_MS } from '../../domain/time.js';
import type { ChatMessage } from '../../ports/chat.js';
import { ABSENT, type Collection } from '../../ports/store.js';
import type { Core } from '../context.js';

/** Lets in Feishu's first redelivery, after 15 s, and not those after 5 minutes and more. */
const MAX_AGE_MS = 5 * MINUTE_MS;

const SEEN: Collection<number> = { name: 'chat-seen', format: 1, schema: z.number(), keepDays: 2 };

export interface Admitted {
  message: ChatMessage;
  member: Member;
  request: Exclude<ChatRequest, { kind: 'chatter' }>;
}

/** Lets a request through once. `ignored` is for the log, and is null for talk that was not meant for Tribunal. */
export async function admitMessage(
  { settings, store, clock }: Core,
  message: ChatMessage,
): Promise<Admitted | { ignored: string | null }> {
  const request = readMessage(message.text);
  if (request.kind === 'chatter') return { ignored: null };
  const group = settings.chat.feishu;
  const member = group?.members.find(({ id }) => id === message.senderId);
  if (!member || message.chatId !== group?.chatId) {
    const unlisted = message.chatId === group?.chatId ? 'sender' : 'chat';
    const [sender, chat] = [oneLine(message.senderId, 80), oneLine(message.chatId, 80)];
    return { ignored: `a message from ${sender} in ${chat}: chat.feishu does not list that ${unlisted}` };
  }
  const now = clock.now();
  if (Math.abs(now - message.sentAt) >= MAX_AGE_MS) {
    const minutes = Math.round(Math.abs(now - message.sentAt) / MINUTE_MS);
    return { ignored: `a message from ${member.name} that is dated ${minutes} minutes from this machine's clock` };
  }
  if (!(await store.put(SEEN, message.id, now, ABSENT)))
    return { ignored: `a repeat of a message from ${member.name}` };
  return { message, member, request };
}
