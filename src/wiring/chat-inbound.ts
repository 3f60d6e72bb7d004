import { type FeishuRequest, openFeishuEvent } from '../adapters/chat/feishu-event.js';
import type { Listener } from '../adapters/chat/listener.js';
import { within } from '../adapters/chat/within.js';
import { checkInbound } from '../domain/chat/channels.js';
import { InputError, messageOf } from '../domain/errors.js';
import { isRecent, MINUTE_MS } from '../domain/time.js';
import type { Secrets } from '../ports/secrets.js';
import { admitMessage } from '../steps/chat/admit-message.js';
import { answerMessage } from '../steps/chat/answer-message.js';
import type { ChatHost } from '../steps/chat/run-command.js';
import type { Core } from '../steps/context.js';

/** Feishu waits 3 s, and the way there and back takes some of it. */
const ANSWER_MS = 2000;

export interface InboundParts {
  core: Core;
  secrets: Secrets;
  host: ChatHost;
  log(line: string): void;
}

export interface FeishuResponse {
  status: number;
  /** JSON. */
  body: string;
  /** The end of what the message asked for, which may come after the answer. It never rejects. */
  finished: Promise<void>;
}

function respond(status: number, body: object = {}, finished = Promise.resolve()): FeishuResponse {
  return { status, body: JSON.stringify(body), finished };
}

/** Headers and raw body in, status and body out. It never throws. Any status but 200 makes Feishu deliver again. */
export function createFeishuHandler(parts: InboundParts): (request: FeishuRequest) => Promise<FeishuResponse> {
  const { core, secrets, host, log } = parts;
  const key = secrets.FEISHU_ENCRYPT_KEY;
  let loggedAt = 0;
  // Anyone can reach the address, and must not be able to fill the log.
  const refuse = (status: number, why: string): FeishuResponse => {
    if (!isRecent(loggedAt, core.clock.now(), MINUTE_MS)) {
      loggedAt = core.clock.now();
      log(`Feishu: refused an event because ${why}.`);
    }
    return respond(status);
  };

  return async (request) => {
    if (!core.settings.chat.feishu) return refuse(404, 'chat.feishu is not configured');
    if (!key) return refuse(401, 'FEISHU_ENCRYPT_KEY is not set');
    const event = openFeishuEvent(request, key, secrets.FEISHU_VERIFICATION_TOKEN);
    if (event.kind === 'refused') return refuse(event.status, event.why);
    if (event.kind === 'challenge') return respond(200, { challenge: event.challenge });
    if (event.kind === 'other') return respond(200);

    let status = 503;
    const finished = admitMessage(core, event.message)
      .then(async (admission) => {
        status = 200;
        if (!('ignored' in admission)) await answerMessage(core, host, admission);
        else if (admission.ignored) log(`Feishu: ignored ${admission.ignored}.`);
      })
      .catch((error) => log(`Feishu: a message failed: ${messageOf(error)}`));
    await within(ANSWER_MS, finished);
    return respond(status, {}, finished);
  };
}

export async function listenForFeishu(parts: InboundParts): Promise<Listener> {
  const { settings } = parts.core;
  if (!settings.chat.feishu) throw new InputError('Set chat.feishu in the settings to receive Feishu events.');
  checkInbound(settings, parts.secrets);
  const { listen } = await import('../adapters/chat/listener.js');
  return listen(settings.chat.feishu, createFeishuHandler(parts));
}
