import { InputError } from '../errors.js';
import type { Settings } from '../settings/settings.js';

type SecretValues = Readonly<Record<string, string | undefined>>;

/** The secrets that each channel needs. A channel is on when any of its own is set. */
export const CHANNEL_SECRETS = {
  feishu: ['FEISHU_WEBHOOK_URL'],
  telegram: ['TELEGRAM_BOT_TOKEN', 'TELEGRAM_CHAT_ID'],
  slack: ['SLACK_WEBHOOK_URL'],
  discord: ['DISCORD_WEBHOOK_URL'],
} as const;
export type ChannelName = keyof typeof CHANNEL_SECRETS;
export const CHANNELS = Object.keys(CHANNEL_SECRETS) as ChannelName[];

export const CHANNEL_TITLES: Record<ChannelName, string> = {
  feishu: 'Feishu',
  telegram: 'Telegram',
  slack: 'Slack',
  discord: 'Discord',
};

/** Every secret that sending may read. */
export const OUTBOUND_SECRETS = [...Object.values(CHANNEL_SECRETS).flat(), 'FEISHU_WEBHOOK_SECRET'];

/** Every secret that receiving may read. */
export const INBOUND_SECRETS = ['FEISHU_ENCRYPT_KEY', 'FEISHU_VERIFICATION_TOKEN'];

export function activeChannels(secrets: SecretValues): ChannelName[] {
  return CHANNELS.filter((channel) => CHANNEL_SECRETS[channel].some((name) => secrets[name]));
}

/** Without these, every wait would run out unanswered and every entry that needs approval would be refused. */
export function checkInbound({ chat }: Settings, secrets: SecretValues): void {
  if (!chat.feishu) return;
  if (!secrets.FEISHU_ENCRYPT_KEY) {
    throw new InputError("chat.feishu needs FEISHU_ENCRYPT_KEY, the Encrypt Key of the Feishu app's event settings.");
  }
  if (!secrets.FEISHU_WEBHOOK_URL) {
    throw new InputError(
      "chat.feishu needs FEISHU_WEBHOOK_URL: questions and replies go through the group's custom bot.",
    );
  }
}
