import type { Notice } from '../src/domain/records/notice.js';
import { lambdaHandler } from '../src/wiring/lambda.js';
import { createChatNotifier } from '../src/wiring/notifier.js';

/** Nothing waits for this function, so a slow channel gets time for its retries. */
const FLUSH_MS = 50_000;

export const handler = lambdaHandler(
  ({ core, secrets, telemetry }) =>
    createChatNotifier({ ...core, secrets, flushMs: FLUSH_MS, warn: (line) => telemetry.log.warn(line) }),
  async (chat, event) => {
    const { notices } = (event as { detail: { notices: Notice[] } }).detail;
    for (const notice of notices) chat.notify(notice);
    await chat.flush();
    return { notices: notices.length };
  },
);
