import OpenAI from 'openai';
import type { ModelChoice } from '../../domain/models/choice.js';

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
    fetch: (url, init) => fetch(url, { ...init, headers }),
  });
}
