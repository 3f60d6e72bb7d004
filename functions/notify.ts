import { TribunalError } from '../src/domain/errors.js';
import type { Notice } from '../src/domain/records/notice.js';
import { lambdaHandler } from '../src/wiring/lambda.js';
import { createChatNotifier } from '../src/wiring/notifier.js';

/** Nothing waits for this function, so a slow channel gets time for its retries. */
const FLUSH_MS = 50_000;

const problems: string[] = [];

export const handler = lambdaHandler(
  ({ core, secrets }) =>
    createChatNotifier({ ...core, secrets, flushMs: FLUSH_MS, warn: (line) => problems.push(line) }),
  async (chat, event) => {
    const { notices } = (event as { detail: { notices: Notice[] } }).detail;
    for (const notice of notices) chat.notify(notice);
    await chat.flush();
    // Only a call that fails reaches the dead-letter queue, whose alarm is the one sign of a dead channel.
    if (problems.length > 0) throw new TribunalError([...new Set(problems.splice(0))].join('\n'));
    return { notices: notices.length };
  },
);
