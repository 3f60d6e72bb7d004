import { describe, expect, test, vi } from 'vitest';
import { ReplayClock } from '../../src/adapters/clock/clocks.js';
import { MemoryStore } from '../../src/adapters/memory/memory-store.js';
import { parseSettings } from '../../src/config/parse-settings.js';
import { ANALYSTS } from '../../src/domain/debate/roles.js';
import { BudgetError } from '../../src/domain/errors.js';
import { DAY_MS } from '../../src/domain/time.js';
import { createBudget, readSpend } from '../../src/steps/models/budget.js';
import { readUsage } from '../../src/steps/models/usage.js';
import { createEmbedder } from '../../src/wiring/embedder.js';
import { completion, http, validReply } from '../support/model-server.js';
import { AS_OF, briefing, modelServer, seated } from './seated.js';

/** The server counts 1,000 tokens in and 200 out, so a call costs $0.004. */
const price = { input: 2, output: 10 };
const run = (count) => briefing({ id: `20250711-${String(count).padStart(3, '0')}` });
const withUsage = (usage) => http(200, completion(JSON.stringify(validReply('judge')), { usage }));

describe('cost', () => {
  test.each([
    ['plain counts', { prompt_tokens: 1000, completion_tokens: 200 }, '0.004'],
    [
      'reasoning counted only in the total',
      { prompt_tokens: 1000, completion_tokens: 200, total_tokens: 1500 },
      '0.007',
    ],
    [
      'cache reads',
      { prompt_tokens: 1000, completion_tokens: 200, prompt_tokens_details: { cached_tokens: 500 } },
      '0.0031',
    ],
    [
      'cache writes',
      { prompt_tokens: 1000, completion_tokens: 200, prompt_tokens_details: { cache_write_tokens: 800 } },
      '0.0044',
    ],
  ])('follows %s', async (_, usage, costUsd) => {
    const core = await seated({ llm: { price: { ...price, cachedInput: 0.2 } }, replies: { judge: withUsage(usage) } });
    await core.judge();
    expect(await readUsage(core.store, '20250711-001')).toMatchObject({ calls: 1, costUsd });
    expect(await readSpend(core)).toMatchObject({ calls: 1, costUsd, limitUsd: 10, limitCalls: 500 });
  });

  test.each([undefined, null, { prompt_tokens: -5, completion_tokens: 'many' }])(
    'is estimated, never 0, from %j',
    async (usage) => {
      const { judge, store } = await seated({ llm: { price }, replies: { judge: withUsage(usage) } });
      await judge();
      const { inputTokens, outputTokens } = await readUsage(store, '20250711-001');
      expect(inputTokens).toBeGreaterThan(500);
      expect(outputTokens).toBeGreaterThan(50);
    },
  );

  test('is nothing for a refused request, and the worst case for one that timed out', async () => {
    const core = await seated({ llm: { price, timeoutSeconds: 0.3 }, replies: { judge: [http(401, {}), () => {}] } });
    await expect(core.judge()).rejects.toThrow(/key/);
    expect((await readSpend(core)).costUsd).toBe('0');
    await expect(core.judge()).rejects.toThrow(/did not answer/);
    expect(Number((await readSpend(core)).costUsd)).toBeGreaterThan(8192 * 10e-6);
  });

  test('of a cached reply shows in the usage and costs no budget', async () => {
    const cache = new Map();
    const wrapModel = (paid) => ({
      choice: paid.choice,
      async complete(request) {
        const key = JSON.stringify([request.role, request.messages, request.schema]);
        if (!cache.has(key)) cache.set(key, await paid.complete(request));
        return cache.get(key);
      },
    });
    const core = await seated({ llm: { price }, wrapModel });
    expect(await core.judge(run(1))).toEqual(await core.judge(run(2)));
    expect(core.server.requests).toHaveLength(1);
    expect(await readUsage(core.store, run(2).id)).toMatchObject({ calls: 1, costUsd: '0.004' });
    expect(await readSpend(core)).toMatchObject({ calls: 1, costUsd: '0.004' });
  });

  test('of embeddings counts against the day', async () => {
    const vectors = {
      data: [
        { index: 1, embedding: [0, 1] },
        { index: 0, embedding: [1, 0] },
      ],
      usage: { prompt_tokens: 5 },
    };
    const server = await modelServer({ replies: { all: http(200, vectors) } });
    const settings = parseSettings({ knowledge: { embeddings: { ...server.llm, price: { input: 2 } } } });
    const core = { settings, store: new MemoryStore(), clock: { now: Date.now }, secrets: { OPENAI_API_KEY: 'other' } };
    expect(await createEmbedder(core)(['a', 'b'])).toEqual([
      [1, 0],
      [0, 1],
    ]);
    expect(server.requests[0].headers.authorization).toBeUndefined();
    expect((await readSpend(core)).costUsd).toBe('0.00001');
  });
});

describe('budgets', () => {
  test('endless bad replies stop at the run budget, even on a free model', async () => {
    const { committee, judge, server, notices } = await seated({
      llm: { budget: { runCalls: 6 } },
      replies: { all: 'Hmm.' },
    });
    await Promise.all(ANALYSTS.map((role) => committee.analyse(role, briefing())));
    await expect(judge()).rejects.toThrow(BudgetError);
    expect(server.requests).toHaveLength(6);
    expect(notices).toMatchObject([{ code: 'budget_spent', message: expect.stringContaining('llm.budget.runCalls') }]);
  });

  test.each([
    ['calls', { budget: { dayCalls: 21 } }, 21, 21],
    // A worst case is about $0.013, so the last call starts when between $0.08 and $0.09 is spent.
    ['dollars', { price, maxOutputTokens: 256, budget: { dayUsd: 0.1 } }, 20, 25],
  ])("50 triggers in 5 processes stop at the day's %s, with one alert", async (_, llm, least, most) => {
    const server = await modelServer({ replies: { all: 'Hmm.' } });
    const store = new MemoryStore();
    const workers = await Promise.all([1, 2, 3, 4, 5].map(() => seated({ server, store, llm })));
    const runs = await Promise.allSettled(
      Array.from({ length: 50 }, (_, count) => workers[count % 5].judge(run(count))),
    );
    expect(runs.every(({ status }) => status === 'rejected')).toBe(true);
    expect(server.requests.length).toBeGreaterThanOrEqual(least);
    expect(server.requests.length).toBeLessThanOrEqual(most);
    expect(workers.flatMap(({ notices }) => notices)).toMatchObject([{ kind: 'alert', code: 'budget_spent' }]);
  });

  test('replays with stores of their own share the day, and not the run', async () => {
    const parts = { dayStore: new MemoryStore(), llm: { budget: { runCalls: 1, dayCalls: 2 } } };
    await (await seated(parts)).judge();
    await (await seated(parts)).judge();
    await expect((await seated(parts)).judge()).rejects.toThrow(/llm.budget.dayCalls/);
  });

  test('calls wait for room that others only hold, and are not refused', async () => {
    const { committee, notices } = await seated({ llm: { price, budget: { runUsd: 0.3 } }, delayMs: 20 });
    const reports = await Promise.all(ANALYSTS.map((role) => committee.analyse(role, briefing())));
    expect(reports.map(({ recommendation }) => recommendation)).toEqual(Array(5).fill('BUY'));
    expect(notices).toEqual([]);
  });

  test('the defaults allow fifty symbols six windows a day, with revisions', async () => {
    const symbols = Array.from({ length: 50 }, (_, index) => `C${index}/USDT`);
    const core = { settings: parseSettings({ symbols }), store: new MemoryStore(), clock: new ReplayClock(AS_OF) };
    expect((await readSpend(core)).limitCalls).toBeGreaterThanOrEqual(50 * 6 * 13);
  });
});

describe('the ledger of spending', () => {
  let ids = 0;
  function ledger(store = new MemoryStore()) {
    const settings = parseSettings({ llm: { budget: { dayUsd: 1 } } });
    const core = { settings, store, clock: new ReplayClock(AS_OF), uniqueId: () => `id${ids++}` };
    const budget = createBudget(core);
    return { core, spend: (worstUsd, call) => budget({ decisionId: null, worstUsd, timeLeftMs: 1000 }, call) };
  }
  const costing = (costUsd) => async () => ({ costUsd });

  test('keeps counting the hold of a process that died, until the next day', async () => {
    const { core, spend } = ledger();
    await new Promise((started) => spend('0.8', () => new Promise(() => started())));
    core.clock.time += 600_000;
    await expect(spend('0.3', costing('0.1'))).rejects.toThrow(/llm.budget.dayUsd/);
    await spend('0.2', costing('0.1'));
    expect((await readSpend(core)).costUsd).toBe('0.9');
    core.clock.time += DAY_MS;
    await spend('1', costing('0.1'));
    expect(await readSpend(core)).toMatchObject({ day: '2025-07-12', calls: 1, costUsd: '0.1' });
  });

  test('counts a write once when it succeeded but was reported as lost', async () => {
    const store = new MemoryStore();
    const put = store.put.bind(store);
    store.put = async (...args) => (await put(...args)) && false;
    const { core, spend } = ledger(store);
    await spend('0.5', costing('0.1'));
    expect(await readSpend(core)).toMatchObject({ calls: 1, costUsd: '0.1' });
  });

  test('reserves for calls that start together in one write, and settles in one', async () => {
    const store = new MemoryStore();
    const put = store.put.bind(store);
    let writes = 0;
    store.put = (...args) => ++writes && put(...args);
    const reads = vi.spyOn(store, 'get');
    const { core, spend } = ledger(store);
    await Promise.all(Array.from({ length: 50 }, () => spend('0.01', costing('0.001'))));
    expect(reads).not.toHaveBeenCalled();
    expect(await readSpend(core)).toMatchObject({ calls: 50, costUsd: '0.05' });
    expect(writes).toBe(2);
  });
});
