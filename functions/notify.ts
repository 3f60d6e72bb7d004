import type { Handover } from '../src/adapters/aws/event-notifier.js';
import { chatNotifier } from '../src/adapters/chat/chat-notifier.js';
import { TribunalError } from '../src/domain/errors.js';
import { lambdaHandler } from '../src/wiring/lambda.js';

/** Nothing waits for this function, so a slow channel gets time for its retries. */
const FLUSH_MS = 50_000;

const problems: string[] = [];

export const handler = lambdaHandler(
  ({ core, secrets }) => chatNotifier({ ...core, secrets, flushMs: FLUSH_MS, warn: (line) => problems.push(line) }),
  async (chat, event, { telemetry }) => {
    const { notices, alerts = [] } = (event as { detail: Handover }).detail;
    const count = notices.length + alerts.length;
    if (alerts.length > 0 || count === 0) chat.sendWaiting(alerts);
    for (const notice of notices) chat.notify(notice);
    await chat.flush();
    const problem = [...new Set(problems.splice(0))].join('\n');
    // A call that fails reaches the dead-letter queue, whose alarm is the sign of a dead channel. Retries would fill it.
    if (problem && count > 0) throw new TribunalError(problem);
    if (problem) telemetry.log.warn(problem);
    return { notices: count };
  },
);
