import { once } from 'node:events';
import { createServer } from 'node:http';
import { text as readText } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';

const STEPS = ['trend', 'entry_signal', 'sentiment_check', 'lesson_match', 'risk_calculation', 'decision'];

/** The facts that a prompt lists as `name=value`. */
function factsIn(text) {
  return Object.fromEntries(
    [...text.matchAll(/\b([a-z]\w*)=(-?[\d.]+(?:e[+-]?\d+)?)/g)].map(([, name, value]) => [name, Number(value)]),
  );
}

/** A valid reply for the role. Analysts and the judge say BUY, and bull and bear cite facts from their prompt. */
export function validReply(role, prompt = '') {
  const facts = factsIn(prompt);
  if (role === 'judge') {
    return {
      steps: Object.fromEntries(STEPS.map((step) => [step, `The ${step} step.`])),
      signal: 'BUY',
      confidence: 72,
      target: facts.close ? Number((facts.close * 1.12).toPrecision(6)) : null,
      reason: 'The trend is up and the bull case holds.',
      risk_level: 'MEDIUM',
      next_review_hours: 24,
    };
  }
  if (role === 'bull' || role === 'bear') {
    const cited = Object.entries(facts);
    return {
      arguments: [0, 1, 2].map((index) => {
        const [fact, value] = cited[index % cited.length] ?? ['close', 1];
        return { claim: `The ${role} reads ${fact} its own way.`, evidence: [{ fact, value }] };
      }),
      confidence: role === 'bull' ? 70 : 45,
    };
  }
  return { reasoning: `The ${role} picture favours buyers.`, recommendation: 'BUY', confidence: 65, metadata: {} };
}

export function completion(content, { finish_reason = 'stop', message = {}, ...rest } = {}) {
  return {
    object: 'chat.completion',
    choices: [{ index: 0, finish_reason, message: { role: 'assistant', content, ...message } }],
    usage: { prompt_tokens: 1000, completion_tokens: 200, total_tokens: 1200 },
    ...rest,
  };
}

/** A scripted reply that sends this HTTP answer as it is. */
export function http(status, body, headers = {}) {
  return (_request, response) => {
    response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
  };
}

/**
 * An OpenAI-compatible server on loopback. `replies` holds a script for a role, or for `all`; it may be changed later:
 * - an object is merged over the role's valid reply;
 * - a string is the raw content;
 * - a function `(request, response)` returns one of those, or returns nothing and answers by itself (see `http`);
 * - an array is used in turn, and its last entry from then on.
 */
export async function startModelServer({ delayMs = 0, replies = {} } = {}) {
  const requests = [];
  const server = createServer(async (incoming, response) => {
    const raw = await readText(incoming);
    const body = JSON.parse(raw);
    const text = (body.messages ?? []).map(({ content }) => content).join('\n');
    const role = body.response_format?.json_schema?.name ?? /You are the (\w+)/.exec(text)?.[1];
    const turn = requests.filter((earlier) => earlier.role === role).length;
    const depth = 1 + Math.max(0, ...requests.filter((earlier) => earlier.answered).map((earlier) => earlier.depth));
    const { headers, url } = incoming;
    const request = {
      role,
      body,
      text,
      headers,
      url,
      bytes: Buffer.byteLength(raw),
      time: Date.now(),
      depth,
      answered: false,
    };
    requests.push(request);
    if (delayMs) await sleep(delayMs);

    let reply = replies[role] ?? replies.all ?? {};
    if (Array.isArray(reply)) reply = reply[Math.min(turn, reply.length - 1)];
    if (typeof reply === 'function') reply = await reply(request, response);
    request.answered = true;
    if (reply === undefined) return;
    const content = typeof reply === 'string' ? reply : JSON.stringify({ ...validReply(role, text), ...reply });
    http(200, completion(content))(request, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const baseUrl = `http://127.0.0.1:${server.address().port}/v1`;
  return {
    baseUrl,
    /** For `settings.llm`. */
    llm: { backend: 'compatible', model: 'test-model', baseUrl },
    replies,
    requests,
    /** The longest chain of calls in which each began after the one before was answered. Use it with a delay. */
    depth: () => Math.max(0, ...requests.map((request) => request.depth)),
    async close() {
      server.closeAllConnections();
      await once(server.close(), 'close');
    },
  };
}
