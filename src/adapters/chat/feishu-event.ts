import { createDecipheriv, createHash, timingSafeEqual } from 'node:crypto';
import * as z from 'zod';
import type { ChatMessage } from '../../ports/chat.js';
import { parseJson } from './channel.js';

/** Feishu's longest message is 150 KB, and encryption adds a third. */
export const MAX_EVENT_BYTES = 262_144;

export interface FeishuRequest {
  /** Names are in lower case. */
  headers: Readonly<Record<string, string | undefined>>;
  body: Uint8Array;
}

export type FeishuEvent =
  | { kind: 'refused'; status: number; why: string }
  | { kind: 'challenge'; challenge: string }
  | { kind: 'message'; message: ChatMessage }
  | { kind: 'other' };

const envelopeSchema = z.object({ encrypt: z.string() });
const challengeSchema = z.object({
  type: z.literal('url_verification'),
  challenge: z.string().max(200),
  token: z.string().optional(),
});
const headerSchema = z.object({ header: z.object({ event_type: z.string(), token: z.string().optional() }) });
const messageSchema = z.object({
  event: z.object({
    sender: z.object({ sender_id: z.object({ open_id: z.string() }) }),
    message: z.object({
      message_id: z.string().min(1).max(200),
      create_time: z.string().regex(/^\d+$/).transform(Number),
      chat_id: z.string(),
      message_type: z.string(),
      content: z.string(),
    }),
  }),
});
const textSchema = z.object({ text: z.string() });
const postSchema = z.object({
  title: z.string().nullish(),
  content: z.array(z.array(z.object({ text: z.string().optional() }))),
});

function sha256(...parts: (string | Uint8Array)[]): Buffer {
  return parts.reduce((hash, part) => hash.update(part), createHash('sha256')).digest();
}

function sameSecret(given: string | undefined, expected: string): boolean {
  return timingSafeEqual(sha256(given ?? ''), sha256(expected));
}

export function decrypt(encrypted: string, key: string): string | undefined {
  try {
    const bytes = Buffer.from(encrypted, 'base64');
    const cipher = createDecipheriv('aes-256-cbc', sha256(key), bytes.subarray(0, 16));
    return Buffer.concat([cipher.update(bytes.subarray(16)), cipher.final()]).toString();
  } catch {
    return undefined;
  }
}

/** The words of a text or rich-text message, less its mentions. Pictures, files and forwards have none. */
function wordsOf(type: string, content: unknown): string {
  const post = type === 'post' ? postSchema.safeParse(content).data : undefined;
  const text = post
    ? [post.title, ...post.content.map((row) => row.map((run) => run.text ?? '').join(''))].join('\n')
    : type === 'text' && textSchema.safeParse(content).data?.text;
  return (text || '').replace(/@_(user_\d+|all)/g, ' ');
}

/**
 * Nothing is read from an event that is not both signed and encrypted. The one exception is Feishu's check of the
 * address, which comes unsigned and does nothing. Until the signature holds, every refusal reads the same.
 */
export function openFeishuEvent({ headers, body }: FeishuRequest, key: string, token: string | undefined): FeishuEvent {
  if (body.length > MAX_EVENT_BYTES) return { kind: 'refused', status: 413, why: 'it is too large' };
  const { data: envelope } = envelopeSchema.safeParse(parseJson(new TextDecoder().decode(body)));
  const event = envelope && parseJson(decrypt(envelope.encrypt, key) ?? '');
  const { data: check } = challengeSchema.safeParse(event);
  if (check && (!token || sameSecret(check.token, token))) return { kind: 'challenge', challenge: check.challenge };

  const stamp = `${headers['x-lark-request-timestamp']}${headers['x-lark-request-nonce']}`;
  if (!sameSecret(headers['x-lark-signature'], sha256(stamp, key, body).toString('hex')) || !event) {
    return { kind: 'refused', status: 401, why: 'it is not signed and encrypted with FEISHU_ENCRYPT_KEY' };
  }
  const header = headerSchema.safeParse(event).data?.header;
  if (token && !sameSecret(header?.token, token)) {
    return { kind: 'refused', status: 401, why: 'its token is not FEISHU_VERIFICATION_TOKEN' };
  }
  if (header?.event_type !== 'im.message.receive_v1') return { kind: 'other' };
  const { data } = messageSchema.safeParse(event);
  if (!data) return { kind: 'refused', status: 400, why: 'it lacks a field of a message event' };
  const { sender, message } = data.event;
  return {
    kind: 'message',
    message: {
      id: message.message_id,
      chatId: message.chat_id,
      senderId: sender.sender_id.open_id,
      // The header's timestamp is that of one delivery. This one, also signed, is when the words were written.
      sentAt: message.create_time,
      text: wordsOf(message.message_type, parseJson(message.content)),
    },
  };
}
