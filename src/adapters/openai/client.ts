import OpenAI from 'openai';
import type { ModelChoice } from '../../domain/models/choice.js';

/** Many times the longest completion or batch of vectors. */
const MAX_BODY_MB = 16;

/** Otherwise a server that never stops sending fills the memory before the time-out. */
function bounded(response: Response): Response {
  let size = 0;
  const meter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      size += chunk.length;
      if (size > MAX_BODY_MB * 2 ** 20) throw new Error(`it is over the limit of ${MAX_BODY_MB} MB`);
      controller.enqueue(chunk);
    },
  });
  return new Response(response.body?.pipeThrough(meter), response);
}

export function createClient({ baseUrl }: ModelChoice, key: string | undefined): OpenAI {
  const headers = {
    accept: 'application/json',
    'content-type': 'application/json',
    'user-agent': 'tribunal',
    ...(key && { authorization: `Bearer ${key}` }),
  };
  return new OpenAI({
    baseURL: baseUrl,
    apiKey: 'unused',
    maxRetries: 0,
    logLevel: 'off',
    // The SDK builds headers from OPENAI_* variables whoever the server is, so only our own are sent.
    fetch: (url, init) => fetch(url, { ...init, headers }).then(bounded),
  });
}
