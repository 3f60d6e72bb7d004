import { messageOf } from '../../domain/errors.js';
import { within } from '../chat/within.js';
import { type Delivery, FeedError, type Source } from './source.js';

export type Answer = { delivery: Delivery; problem?: never } | { problem: string; retryAfterMs: number };

const MAX_PROBLEM_LENGTH = 200;

/** Never throws. The deadline covers the body, and holds even for a source that cannot be aborted. */
export async function ask(source: Source, now: number, previous: Delivery, timeoutMs: number): Promise<Answer> {
  const controller = new AbortController();
  try {
    const delivery = await within(timeoutMs, source.fetch(now, previous, controller.signal));
    if (!delivery) throw new FeedError(`did not answer within ${timeoutMs / 1000} s`);
    return { delivery };
  } catch (error) {
    return error instanceof FeedError
      ? { problem: `${source.provider} ${error.message}`, retryAfterMs: error.retryAfterMs }
      : { problem: messageOf(error).slice(0, MAX_PROBLEM_LENGTH), retryAfterMs: 0 };
  } finally {
    controller.abort();
  }
}
