import { createHmac } from 'node:crypto';
import * as z from 'zod';
import { CHANNEL_SECRETS, CHANNEL_TITLES, type ChannelName } from '../../domain/chat/channels.js';
import { InputError } from '../../domain/errors.js';
import { isLoopback } from '../../domain/models/backends.js';
import type { Settings } from '../../domain/settings/settings.js';
import type { Secrets } from '../../ports/secrets.js';
import { type Channel, httpRefusal, parseJson } from './channel.js';

/** The address is itself the secret, so it travels in the clear only to this machine and no error repeats it. */
function secretUrl(name: string, value: string | undefined): Pick<Channel, 'url' | 'hidden'> {
  const url = URL.canParse(value ?? '') ? new URL(value ?? '') : null;
  const local = url?.protocol === 'http:' && isLoopback(url.href);
  if (!url || !(url.protocol === 'https:' || local)) throw new InputError(`${name} must be a whole https:// address.`);
  const tokens = url.pathname.split(/[/:]/).filter((part) => part.length >= 12);
  return { url, hidden: [url.href, url.pathname, ...tokens].filter((part) => part.length > 1) };
}

/** Feishu signs an empty message, and puts the time and the secret in the key. */
export function signWebhook(timestamp: string, secret: string): string {
  return createHmac('sha256', `${timestamp}\n${secret}`).digest('base64');
}

/** Both are common on the hour and the half hour. */
const FEISHU_THROTTLED = [11_232, 11_233];
const FEISHU_REMEDIES: Record<number, string> = {
  19001: 'check FEISHU_WEBHOOK_URL',
  19021: 'check FEISHU_WEBHOOK_SECRET and this machine’s clock',
  19022: 'add this machine’s address to the bot’s IP allow-list',
  19024: 'make "Tribunal" one of the bot’s keywords',
};
const feishuReply = z.object({ code: z.number(), msg: z.string().default('') });

function feishu(secrets: Secrets): Channel {
  const secret = secrets.FEISHU_WEBHOOK_SECRET;
  return {
    name: CHANNEL_TITLES.feishu,
    ...secretUrl('FEISHU_WEBHOOK_URL', secrets.FEISHU_WEBHOOK_URL),
    // A unit takes at most three bytes, which keeps the body under 20 KB.
    maxLength: 6000,
    rateLimits: [
      { count: 5, perMs: 1000 },
      { count: 100, perMs: 60_000 },
    ],
    // Feishu has no escape: tags lose their bracket, and a zero-width space breaks up links and emphasis.
    escape: (text) => text.replaceAll('<', '＜').replace(/\](?=\()|\*(?=\*)|~(?=~)/g, '$&\u200b'),
    payload(text, now) {
      const timestamp = String(Math.floor(now / 1000));
      return {
        ...(secret && { timestamp, sign: signWebhook(timestamp, secret) }),
        msg_type: 'text',
        content: { text },
      };
    },
    refusal(reply) {
      const { data } = feishuReply.safeParse(parseJson(reply.body));
      if (reply.status === 200 && data?.code === 0) return null;
      const passing = data !== undefined && FEISHU_THROTTLED.includes(data.code);
      if (!data || (reply.status !== 200 && !passing)) return httpRefusal(reply, 'check FEISHU_WEBHOOK_URL');
      const remedy = FEISHU_REMEDIES[data.code];
      return {
        problem: `code ${data.code} ${data.msg}${remedy ? ` (${remedy})` : ''}`,
        passing,
        retryAfterMs: reply.retryAfterMs,
      };
    },
  };
}

const telegramReply = z.object({ ok: z.boolean(), parameters: z.object({ retry_after: z.number() }).optional() });

function telegram(secrets: Secrets, { chat }: Settings): Channel {
  const missing = CHANNEL_SECRETS.telegram.find((name) => !secrets[name]);
  if (missing) throw new InputError(`Telegram also needs ${missing}.`);
  const base = chat.telegramBaseUrl.replace(/\/$/, '');
  return {
    name: CHANNEL_TITLES.telegram,
    ...secretUrl('chat.telegramBaseUrl', `${base}/bot${secrets.TELEGRAM_BOT_TOKEN}/sendMessage`),
    maxLength: 4096,
    rateLimits: [
      { count: 1, perMs: 1000 },
      { count: 20, perMs: 60_000 },
    ],
    // With no parse_mode there is no markup, but @name would still notify that user.
    escape: (text) => text.replaceAll('@', '＠'),
    payload: (text) => ({ chat_id: secrets.TELEGRAM_CHAT_ID, text, link_preview_options: { is_disabled: true } }),
    refusal(reply) {
      const { data } = telegramReply.safeParse(parseJson(reply.body));
      if (reply.status === 200 && data?.ok) return null;
      const retryAfterMs = data?.parameters ? 1000 * data.parameters.retry_after : reply.retryAfterMs;
      return httpRefusal({ ...reply, retryAfterMs }, 'check TELEGRAM_BOT_TOKEN and TELEGRAM_CHAT_ID');
    },
  };
}

function slack(secrets: Secrets): Channel {
  return {
    name: CHANNEL_TITLES.slack,
    ...secretUrl('SLACK_WEBHOOK_URL', secrets.SLACK_WEBHOOK_URL),
    maxLength: 4000,
    rateLimits: [{ count: 1, perMs: 1000 }],
    escape: (text) =>
      text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;').replaceAll('@', '＠'),
    payload: (text) => ({ text, mrkdwn: false, unfurl_links: false, unfurl_media: false }),
    refusal: (reply) =>
      reply.status === 200 && reply.body.trim() === 'ok' ? null : httpRefusal(reply, 'check SLACK_WEBHOOK_URL'),
  };
}

const DISCORD_SUPPRESS_EMBEDS = 4;

function discord(secrets: Secrets): Channel {
  return {
    name: CHANNEL_TITLES.discord,
    ...secretUrl('DISCORD_WEBHOOK_URL', secrets.DISCORD_WEBHOOK_URL),
    maxLength: 2000,
    rateLimits: [
      { count: 5, perMs: 2000 },
      { count: 30, perMs: 60_000 },
    ],
    escape: (text) => text.replace(/[\\*_~`|<>[\]]|^[#-]/gm, '\\$&').replaceAll('@', '＠'),
    payload: (content) => ({ content, allowed_mentions: { parse: [] }, flags: DISCORD_SUPPRESS_EMBEDS }),
    refusal(reply) {
      // An address that ends in ?wait=true answers with the message instead of 204.
      const posted = reply.status === 200 && z.object({ id: z.string() }).safeParse(parseJson(reply.body)).success;
      return reply.status === 204 || posted ? null : httpRefusal(reply, 'check DISCORD_WEBHOOK_URL');
    },
  };
}

/** A secret that is missing or malformed is an InputError. */
export function openChannel(name: ChannelName, secrets: Secrets, settings: Settings): Channel {
  return { feishu, telegram, slack, discord }[name](secrets, settings);
}
