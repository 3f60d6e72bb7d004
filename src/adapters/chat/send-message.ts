import { once } from 'node:events';
import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import { oneLine } from '../../domain/chat/format.js';
import { messageOf } from '../../domain/errors.js';
import type { Channel, Refusal, Reply } from './channel.js';

const TIMEOUT_MS = 4000;
const MAX_REPLY_LENGTH = 65_536;

/** Unlike `fetch`, this can let go of its socket, so that a dead service never keeps a finished command running. */
async function post(url: URL, payload: unknown): Promise<Reply> {
  const request = (url.protocol === 'https:' ? https : http).request(url, {
    method: 'POST',
    headers: { 'content-type': 'application/json; charset=utf-8', 'user-agent': 'trading-tribunal' },
  });
  const timer = setTimeout(() => request.destroy(new Error(`no answer in ${TIMEOUT_MS / 1000} s`)), TIMEOUT_MS).unref();
  try {
    // An error after the headers also ends the response, where it is caught.
    request.on('socket', (socket) => socket.unref()).on('error', () => {});
    request.end(JSON.stringify(payload));
    const [response] = (await once(request, 'response')) as [IncomingMessage];
    let body = '';
    for await (const chunk of response.setEncoding('utf8')) {
      body += chunk;
      if (body.length > MAX_REPLY_LENGTH) break;
    }
    const retryAfterMs = 1000 * Number(response.headers['retry-after']) || undefined;
    return { status: response.statusCode ?? 0, body, retryAfterMs };
  } finally {
    clearTimeout(timer);
  }
}

/** One attempt with escaped text. It never throws, and a refusal's words hold nothing of the address. */
export async function sendMessage(channel: Channel, text: string, now: number): Promise<Refusal | null> {
  const refusal = await post(channel.url, channel.payload(text, now)).then(channel.refusal, (error) => ({
    problem: messageOf(error) || String(error.code),
    passing: true,
  }));
  if (!refusal) return null;
  const problem = channel.hidden.reduce((words, secret) => words.replaceAll(secret, '…'), refusal.problem);
  return { ...refusal, problem: oneLine(problem, 400) };
}
