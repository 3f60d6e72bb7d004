import { afterEach, describe, expect, test, vi } from 'vitest';
import { parseSettings } from '../../src/config/parse-settings.js';
import { ROLES } from '../../src/domain/debate/roles.js';
import { InputError, ModelError } from '../../src/domain/errors.js';
import { checkModels, modelSecretNames } from '../../src/domain/models/check-models.js';
import { modelChoices } from '../../src/domain/models/choice.js';
import { readCalls, readUsage } from '../../src/steps/models/usage.js';
import { probeModels } from '../../src/wiring/model-probe.js';
import { completion, http, startModelServer, validReply } from '../support/model-server.js';
import { briefing, hearing, modelServer, report, seated } from './seated.js';

const VERDICT = JSON.stringify(validReply('judge'));
const SECRETS = Object.fromEntries(
  ['openai', 'groq', 'ollama', 'deepseek', 'openrouter', 'compatible'].map((name) => [
    `${name.toUpperCase()}_API_KEY`,
    `secret-${name}`,
  ]),
);

afterEach(() => vi.unstubAllEnvs());

describe('each backend', () => {
  const strict = { type: 'json_schema', json_schema: { name: 'judge', strict: true, schema: expect.any(Object) } };

  test.each([
    ['openai', 'gpt-6-luna', { response_format: strict, max_completion_tokens: 8192, reasoning_effort: 'low' }],
    ['openai', 'plain-model', { response_format: strict, max_completion_tokens: 8192 }],
    ['groq', 'openai/gpt-oss-120b', { response_format: strict, max_completion_tokens: 4096, reasoning_effort: 'low' }],
    ['ollama', 'deepseek-r1', { response_format: strict, max_tokens: 8192 }],
    ['deepseek', 'deepseek-flash', { response_format: { type: 'json_object' }, max_tokens: 8192 }],
    ['openrouter', 'a/b', { response_format: strict, max_tokens: 8192, provider: { require_parameters: true } }],
    ['compatible', 'any', { response_format: strict, max_tokens: 8192 }],
  ])('%s/%s gets its own parameters and its own key', async (backend, model, parameters) => {
    const { judge, server } = await seated({ llm: { backend, model }, secrets: SECRETS });
    await judge();
    const [{ body, headers, url, text }] = server.requests;
    expect(url).toBe('/v1/chat/completions');
    expect(body).toEqual({ model, messages: expect.any(Array), ...parameters });
    expect(headers.authorization).toBe(`Bearer secret-${backend}`);
    expect(text).toMatch(/JSON object:\n\{"steps"/);
  });

  test.each(['openai', 'ollama', 'groq', 'compatible'])(
    "%s gets nothing from the SDK's environment",
    async (backend) => {
      const decoy = await modelServer();
      for (const name of ['API_KEY', 'ADMIN_KEY', 'ORG_ID', 'PROJECT_ID']) vi.stubEnv(`OPENAI_${name}`, 'leaked');
      vi.stubEnv('OPENAI_CUSTOM_HEADERS', 'x-private: leaked');
      vi.stubEnv('OPENAI_BASE_URL', decoy.baseUrl);
      const { judge, server } = await seated({
        llm: { backend },
        secrets: backend === 'openai' ? {} : { OPENAI_API_KEY: 'leaked' },
      });
      await judge();
      expect(JSON.stringify(server.requests)).not.toContain('leaked');
      expect(server.requests[0].headers.authorization).toBeUndefined();
      expect(decoy.requests).toEqual([]);
    },
  );

  test("every role's schema meets the rules of strict mode", async () => {
    const { committee, judge, server } = await seated();
    for (const role of ROLES.slice(0, 5)) await committee.analyse(role, briefing());
    for (const side of ['bull', 'bear']) await committee.argue(side, briefing(), hearing().analyses);
    await judge();
    const check = (node) => {
      if (node.items) check(node.items);
      if (node.type !== 'object') return;
      expect(node).toMatchObject({ additionalProperties: false, required: Object.keys(node.properties) });
      Object.values(node.properties).forEach(check);
    };
    const sent = server.requests.map(({ body }) => body.response_format.json_schema);
    expect(sent.map(({ name }) => name)).toEqual(ROLES);
    for (const { schema } of sent) check(schema);
  });

  test('a server that refuses schemas is asked for plain JSON from then on', async () => {
    const refusal = http(400, { error: { message: 'This model does not support response format `json_schema`.' } });
    const { judge, server } = await seated({ replies: { judge: [refusal, {}] } });
    await judge();
    await judge();
    expect(server.requests.map(({ body }) => body.response_format.type)).toEqual([
      'json_schema',
      'json_object',
      'json_object',
    ]);
  });

  test("Groq's error for invalid JSON gets the repair attempt", async () => {
    const discarded = http(400, { error: { message: 'Failed to generate JSON.', code: 'json_validate_failed' } });
    const { judge, store } = await seated({ llm: { backend: 'groq' }, replies: { judge: [discarded, {}] } });
    expect(await judge()).toMatchObject({ signal: 'BUY' });
    expect(await readUsage(store, '20250711-001')).toMatchObject({ calls: 2, unusable: 1 });
  });
});

describe("Ollama's window", () => {
  const wordy = () => {
    const analyses = Object.fromEntries(
      ROLES.slice(0, 5).map((role) => [role, report({ reasoning: '涨'.repeat(3000) })]),
    );
    return hearing({ analyses, guests: Array(5).fill(analyses.risk) });
  };

  test('quoted texts shrink until the prompt fits, and the facts stay', async () => {
    const { committee, server } = await seated({ llm: { backend: 'ollama' } });
    await committee.judge(briefing(), wordy());
    expect(Buffer.byteLength(server.requests[0].text) / 3).toBeLessThan(4096 - 1000);
    expect(server.requests[0].text).toContain('rsi=58');
  });

  test('a prompt that cannot fit is not sent', async () => {
    const { committee, server } = await seated({ llm: { backend: 'ollama', contextTokens: 2048 } });
    await expect(committee.judge(briefing(), wordy())).rejects.toThrow(/llm.contextTokens/);
    expect(server.requests).toEqual([]);
  });

  test.each([2048, 2050, 1026])('a reply to a prompt cut to %d tokens is never used', async (prompt_tokens) => {
    const cut = http(200, completion(VERDICT, { usage: { prompt_tokens, completion_tokens: 9 } }));
    const { committee } = await seated({ llm: { backend: 'ollama', contextTokens: 8192 }, replies: { judge: cut } });
    await expect(committee.judge(briefing(), wordy())).rejects.toThrow(/read only \d+ tokens.*num_ctx/);
  });
});

describe('failures', () => {
  test('a body that stalls after its headers is aborted by our own deadline', async () => {
    const stall = (_, response) =>
      void response.writeHead(200, { 'content-type': 'application/json' }).write('{"choices":');
    const { judge, server } = await seated({ llm: { timeoutSeconds: 0.3 }, replies: { judge: stall } });
    await expect(judge()).rejects.toThrow(/did not answer within 0.3 s/);
    expect(server.requests).toHaveLength(1);
  });

  test('a body without end is dropped at its limit', async () => {
    const flood = (_, response) => {
      const more = () => response.write(' '.repeat(2 ** 20));
      response.writeHead(200, { 'content-type': 'application/json' }).on('drain', more);
      more();
    };
    const { judge } = await seated({ llm: { price: { input: 1, output: 1 } }, replies: { judge: flood } });
    await expect(judge()).rejects.toThrow(/over the limit of 16 MB/);
  });

  test('a key that comes back as the answer reaches no record or prompt', async () => {
    const echo = ({ headers }) => `Your token ${headers.authorization} has expired.`;
    const { judge, store } = await seated({ secrets: SECRETS, replies: { judge: echo } });
    await expect(judge()).rejects.toThrow(ModelError);
    const calls = JSON.stringify(await readCalls(store, briefing().id));
    expect(calls).toContain('Bearer [key]');
    expect(calls).not.toContain(SECRETS.COMPATIBLE_API_KEY);
  });

  test('a placeholder key leaves the reply whole', async () => {
    const { judge } = await seated({ secrets: { COMPATIBLE_API_KEY: 'x' } });
    expect(await judge()).toMatchObject({ next_review_hours: 24 });
  });

  test('a 429 is waited out for as long as Retry-After says, by every role', async () => {
    const throttled = http(429, { error: { message: 'Slow down' } }, { 'retry-after': '1' });
    const { judge, committee, server, store } = await seated({ replies: { judge: [throttled, {}] } });
    const verdict = judge();
    await vi.waitUntil(() => server.requests[0]?.answered);
    await new Promise((resolve) => setTimeout(resolve, 300));
    await Promise.all([verdict, committee.analyse('risk', briefing())]);
    const [first, ...later] = server.requests;
    expect(later.map(({ time }) => time - first.time >= 990)).toEqual([true, true]);
    expect(await readUsage(store, '20250711-001')).toMatchObject({ calls: 2, unusable: 0 });
  });

  test.each([
    [
      'a Retry-After beyond the deadline',
      http(429, { error: { message: 'Later' } }, { 'retry-after': '3600' }),
      /rate-limited/,
    ],
    [
      'exhausted credit',
      http(429, { error: { type: 'insufficient_quota', message: 'Quota' } }, { 'retry-after': '1' }),
      /billing/,
    ],
    ['a spending limit', http(429, { error: { code: 'project_spend_limit_exceeded' } }), /billing/],
    ['a 402', http(402, { error: { message: 'Insufficient Balance' } }), /billing/],
    ['an error under status 200', http(200, { error: { code: 402, message: 'No credits' } }), /billing/],
    [
      'a wrong key',
      http(401, { error: { message: 'Incorrect key secret-****ible' } }),
      /refused the key.*COMPATIBLE_API_KEY/,
    ],
    ['an error that quotes the key', http(400, { error: { message: 'Bad: secret-compatible' } }), /Bad: \[key\]/],
    ['an unknown model', http(404, { error: { message: 'No such model' } }), /llm.model/],
    ['a web page', http(200, '<html>'), /llm.baseUrl/],
  ])('%s stops at once with the remedy', async (_, reply, message) => {
    const { judge, server, store } = await seated({ replies: { judge: reply }, secrets: SECRETS });
    const error = await judge().catch((caught) => caught);
    expect(error).toBeInstanceOf(ModelError);
    expect(error.message).toMatch(message);
    expect(server.requests).toHaveLength(1);
    expect(JSON.stringify([error.message, error.cause, await readCalls(store, '20250711-001')])).not.toContain(
      'secret-',
    );
  });

  test('fifty calls at once all get through a limit of five at a time', async () => {
    let open = 0;
    const limited = async (request, response) => {
      if (open >= 5) return http(429, {}, { 'retry-after-ms': '10' })(request, response);
      open++;
      await new Promise((resolve) => setTimeout(resolve, 10));
      open--;
      return {};
    };
    const { judge, server } = await seated({ llm: { budget: { runCalls: 50 } }, replies: { judge: limited } });
    const verdicts = await Promise.all(Array.from({ length: 50 }, () => judge()));
    expect(verdicts.map(({ signal }) => signal)).toEqual(Array(50).fill('BUY'));
    expect(server.requests.length).toBeGreaterThan(50);
  });

  test('a limit that lets nothing through is given up on', async () => {
    const { judge, server } = await seated({ replies: { judge: http(429, {}, { 'retry-after-ms': '5' }) } });
    await expect(judge()).rejects.toThrow(/rate-limited/);
    expect(server.requests).toHaveLength(7);
  });

  test('a passing server error is tried again', async () => {
    const { judge } = await seated({ replies: { judge: [http(503, {}, { 'retry-after-ms': '5' }), {}] } });
    expect(await judge()).toMatchObject({ signal: 'BUY' });
  });

  test('a server that is not running is named, with the remedy', async () => {
    const server = await startModelServer();
    await server.close();
    const { judge } = await seated({ server, llm: { backend: 'ollama' } });
    await expect(judge()).rejects.toThrow(`at ${server.baseUrl} (ECONNREFUSED). Start it with \`ollama serve\``);
  });
});

describe('choosing models', () => {
  const REMOTE = 'https://models.example/v1';
  const price = { input: 1, output: 2 };

  test('a role inherits no address or model across backends, and no price across models', () => {
    const llm = {
      ...{ backend: 'openai', model: 'own', baseUrl: REMOTE, price, trainingCutoff: '2025-01-31' },
      roles: {
        technical: { backend: 'rules' },
        judge: { model: 'gpt-6.2-sol' },
        bear: { backend: 'ollama', model: 'small' },
      },
    };
    const { technical, bull, bear, judge } = modelChoices(parseSettings({ llm }));
    expect(technical).toBeUndefined();
    expect(bull).toMatchObject({ speaker: 'openai/own', price, trainingCutoff: '2025-01-31' });
    expect(judge).toMatchObject({ baseUrl: REMOTE, price: { input: 2, output: 10 }, trainingCutoff: null });
    expect(bear).toMatchObject({ baseUrl: 'http://127.0.0.1:11434/v1', price: { input: 0, output: 0 } });
    expect(modelSecretNames(parseSettings({ llm }))).toEqual(['OPENAI_API_KEY', 'OLLAMA_API_KEY']);
  });

  test.each([
    [{ backend: 'openai' }, /llm.model/],
    [{ backend: 'ollama', model: 'a', roles: { judge: { backend: 'openai' } } }, /llm.roles.judge.model/],
    [{ backend: 'compatible', model: 'a' }, /llm.baseUrl/],
    [{ backend: 'openai', model: 'unheard-of' }, /llm.price/],
    [{ backend: 'compatible', model: 'a', baseUrl: 'https://127.0.0.1.example/v1' }, /llm.price/],
    [{ backend: 'groq', model: 'a', price }, /GROQ_API_KEY/],
    [{ backend: 'deepseek', model: 'a', price }, /DEEPSEEK_API_KEY holds a space/],
    [
      {
        backend: 'compatible',
        model: 'a',
        price,
        baseUrl: REMOTE,
        roles: { judge: { baseUrl: 'http://localhost:1/v1' } },
      },
      /both/,
    ],
    [{ backend: 'compatible', model: 'a', price, baseUrl: REMOTE, keyName: 'OPENAI_API_KEY' }, /llm.keyName/],
    [{ backend: 'compatible', model: 'a', price, baseUrl: 'https://me:pass@models.example' }, /no password/],
  ])('%j is refused before a run', (llm, message) => {
    const secrets = { OPENAI_API_KEY: 'k', COMPATIBLE_API_KEY: 'k', DEEPSEEK_API_KEY: 'two\nlines' };
    const check = () => checkModels(parseSettings({ llm }), secrets);
    expect(check).toThrow(InputError);
    expect(check).toThrow(message);
  });

  test('the probe asks each distinct model once, and says which one fails', async () => {
    const server = await modelServer({ replies: { all: ({ body }) => (body.model === 'weak' ? 'Hello!' : {}) } });
    const settings = parseSettings({
      llm: { ...server.llm, roles: { judge: { model: 'weak' }, risk: { backend: 'rules' } } },
    });
    expect(await probeModels(settings, {})).toMatchObject([
      {
        speaker: 'compatible/test-model',
        ok: true,
        roles: ['technical', 'onchain', 'sentiment', 'fundamental', 'bull', 'bear'],
      },
      { speaker: 'compatible/weak', ok: false, roles: ['judge'], message: expect.stringContaining('unusable') },
    ]);
    expect(server.requests).toHaveLength(2);
  });
});
