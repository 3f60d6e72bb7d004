/** The waits before the quick retries of a passing refusal. */
export const RETRY_DELAYS_MS = [500, 2000, 8000];

export interface Reply {
  status: number;
  body: string;
  /** From the Retry-After header. */
  retryAfterMs?: number;
}

export interface Refusal {
  problem: string;
  /** Whether the same message may succeed later. */
  passing: boolean;
  retryAfterMs?: number;
}

/** What differs between chat services. */
export interface Channel {
  name: string;
  url: URL;
  /** Strings that must never appear in a warning. */
  hidden: string[];
  /** The longest escaped text, in UTF-16 units. */
  maxLength: number;
  rateLimits: { count: number; perMs: number }[];
  /** Makes markup and mentions plain text. */
  escape(text: string): string;
  payload(text: string, now: number): unknown;
  /** Null when the service took the message. */
  refusal(reply: Reply): Refusal | null;
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export function httpRefusal({ status, body, retryAfterMs }: Reply, remedy: string): Refusal {
  const passing = status === 408 || status === 429 || status >= 500;
  return { problem: `HTTP ${status} ${body}${passing ? '' : ` (${remedy})`}`, passing, retryAfterMs };
}
