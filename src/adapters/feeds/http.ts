import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import * as z from 'zod';
import { retryAfterMs } from '../http/retry-after.js';
import { FeedError } from './source.js';

const MAX_BODY_MB = 8;

const ADVICE: Record<number, string> = {
  401: ': the key is missing or wrong',
  403: ': access is refused',
  429: ': too many requests',
  451: ': it does not serve this region',
};

/** Providers send numbers as strings. Anything else, null included, is no value rather than zero. */
export const looseNumber = z.unknown().transform((value) => {
  return typeof value === 'number' || (typeof value === 'string' && value.trim()) ? Number(value) : Number.NaN;
});

export function address(baseUrl: string, path: string, query: Record<string, string> = {}): URL {
  const url = new URL(baseUrl);
  url.pathname = url.pathname.replace(/\/$/, '') + path;
  for (const [name, value] of Object.entries(query)) url.searchParams.set(name, value);
  return url;
}

function refusal({ status, headers }: Response): FeedError {
  const error = new FeedError(`answered ${status}${ADVICE[status] ?? ''}`);
  error.retryAfterMs = retryAfterMs(headers) ?? 0;
  return error;
}

/** Errors quote neither the address nor the reply: one may hold a token, and the other may echo a key. */
export async function getText(url: URL, signal: AbortSignal, key?: Record<string, string>): Promise<string> {
  try {
    // A redirect would carry the key to wherever it points.
    const redirect = key ? 'manual' : 'follow';
    const response = await fetch(url, { signal, redirect, headers: { 'user-agent': 'trading-tribunal', ...key } });
    if (!response.ok) {
      await response.body?.cancel();
      throw refusal(response);
    }
    const chunks: Uint8Array[] = [];
    let size = 0;
    for await (const chunk of (response.body ?? []) as AsyncIterable<Uint8Array>) {
      size += chunk.length;
      if (size > MAX_BODY_MB * 2 ** 20) throw new FeedError(`sent more than the limit of ${MAX_BODY_MB} MB`);
      chunks.push(chunk);
    }
    return legacyHookDecode(Buffer.concat(chunks));
  } catch (error) {
    if (error instanceof FeedError) throw error;
    const code = (error as { cause?: { code?: string } }).cause?.code;
    throw new FeedError(`could not be reached${code ? ` (${code})` : ''}`);
  }
}

export async function getJson<T>(
  url: URL,
  schema: z.ZodType<T>,
  signal: AbortSignal,
  key?: Record<string, string>,
): Promise<T> {
  const text = await getText(url, signal, key);
  try {
    return schema.parse(JSON.parse(text));
  } catch {
    throw new FeedError('sent a reply in an unknown form');
  }
}
