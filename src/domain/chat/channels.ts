/** The secrets that each channel needs. A channel is on when any of its own is set. */
export const CHANNEL_SECRETS = {
  feishu: ['FEISHU_WEBHOOK_URL'],
  telegram: ['TELEGRAM_BOT_TOKEN', 'TELEGRAM_CHAT_ID'],
  slack: ['SLACK_WEBHOOK_URL'],
  discord: ['DISCORD_WEBHOOK_URL'],
} as const;
export type ChannelName = keyof typeof CHANNEL_SECRETS;
export const CHANNELS = Object.keys(CHANNEL_SECRETS) as ChannelName[];

/** Every secret that sending may read. */
export const OUTBOUND_SECRETS = [...Object.values(CHANNEL_SECRETS).flat(), 'FEISHU_WEBHOOK_SECRET'];

/** Every secret that receiving may read. */
export const INBOUND_SECRETS = ['FEISHU_ENCRYPT_KEY', 'FEISHU_VERIFICATION_TOKEN'];

export function activeChannels(secrets: Readonly<Record<string, string | undefined>>): ChannelName[] {
  return CHANNELS.filter((channel) => CHANNEL_SECRETS[channel].some((name) => secrets[name]));
}
