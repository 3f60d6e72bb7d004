import type { DynamoDBClient } from '@aws-sdk/client-dynamodb';

type Strategy = Extract<
  Awaited<ReturnType<DynamoDBClient['config']['retryStrategy']>>,
  { acquireInitialRetryToken: unknown }
>;
type Token = Awaited<ReturnType<Strategy['acquireInitialRetryToken']>>;

interface Progress extends Token {
  throttles: number;
  faults: number;
}

const FIRST_WAIT_MS = 25;
/** A partition regains a write unit every millisecond, so this is enough for an account with 100 positions. */
const LONGEST_THROTTLE_WAIT_MS = 200;
/** About 15 s in all. */
const MOST_THROTTLES = 100;
const MOST_FAULTS = 4;

/** By chance, so that the requests of one burst do not all come back together. */
function around(waitMs: number): number {
  return waitMs * (0.5 + Math.random() / 2);
}

export function throttleWaitMs(earlierThrottles: number): number {
  return around(Math.min(FIRST_WAIT_MS * 2 ** earlierThrottles, LONGEST_THROTTLE_WAIT_MS));
}

function progress(throttles: number, faults: number, waitMs: number): Progress {
  return { throttles, faults, getRetryCount: () => throttles + faults, getRetryDelay: () => waitMs };
}

/**
 * The SDK's own strategy waits for seconds after a throttle, and stops retrying when many requests are throttled at
 * once. A position may be waiting for its stop on the write, so this one asks again soon and often.
 */
export const RETRIES: Strategy = {
  acquireInitialRetryToken: async () => progress(0, 0, 0),
  async refreshRetryTokenForRetry(token, { errorType }) {
    const { throttles, faults } = token as Progress;
    if (errorType === 'THROTTLING' && throttles < MOST_THROTTLES)
      return progress(throttles + 1, faults, throttleWaitMs(throttles));
    if (errorType === 'TRANSIENT' && faults < MOST_FAULTS)
      return progress(throttles, faults + 1, around(4 * FIRST_WAIT_MS * 2 ** faults));
    throw new Error('No more attempts.');
  },
  recordSuccess() {},
};

/** A reply of 4xx, as a throttle is, says that nothing was written. So does a connection that was never made. */
export function mayHaveBeenWritten(error: unknown): boolean {
  const { code, $metadata } = error as { code?: string; $metadata?: { httpStatusCode?: number } };
  const status = $metadata?.httpStatusCode ?? 0;
  return !(status >= 400 && status < 500) && code !== 'ECONNREFUSED';
}
