import { sendMessage } from '../adapters/chat/send-message.js';
import { openChannel } from '../adapters/chat/services.js';
import type { ChannelName } from '../domain/chat/channels.js';
import { renderNotice } from '../domain/chat/render-notice.js';
import { wordsIn } from '../domain/chat/words.js';
import { TribunalError } from '../domain/errors.js';
import type { Settings } from '../domain/settings/settings.js';
import type { Secrets } from '../ports/secrets.js';

/** Says what was found, or throws. A webhook can be tried only by posting, so that needs `send`. */
export async function probeChannel(
  name: ChannelName,
  settings: Settings,
  secrets: Secrets,
  send: boolean,
): Promise<string> {
  const channel = openChannel(name, secrets, settings);
  if (!send) return 'Set, but not tried. --send-test posts a message.';
  const text = wordsIn(settings.language).say('This is a test message.', '这是一条测试消息。');
  const refusal = await sendMessage(
    channel,
    channel.escape(renderNotice({ kind: 'text', text }, settings)),
    Date.now(),
  );
  if (!refusal) return 'Took a test message.';
  const remedy = refusal.passing ? '. Check that this machine can reach the service, and try again.' : '';
  throw new TribunalError(`${refusal.problem}${remedy}`);
}
