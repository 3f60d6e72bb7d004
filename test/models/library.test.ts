import { afterEach, expect, test, vi } from 'vitest';
import { InputError, ModelError, TradingOrchestrator } from '../../src/index.js';
import { modelServer } from './seated.js';

const QUESTION = 'BTC at $45k with RSI 65';
const SPLIT = () => ({
  onchain: [{ recommendation: 'SELL' }, { confidence: 90 }],
  risk: { recommendation: 'HOLD', confidence: 40 },
});

async function library(replies = {}, options = {}) {
  const server = await modelServer({ replies });
  const orchestrator = new TradingOrchestrator({
    backend: 'ollama',
    model: 'deepseek-r1',
    baseUrl: server.baseUrl,
    ...options,
  });
  return { server, orchestrator };
}

afterEach(() => {
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
});

test('every analyst answers from the question, its context and its reading; agreement needs no debate', async () => {
  const { orchestrator, server } = await library();
  const result = await orchestrator.analyze(QUESTION, { enableDebate: true, context: { horizon: 'a week', rsi: 65 } });
  expect(server.requests.map(({ text }) => text.includes(`"${QUESTION} Context: horizon: a week; rsi: 65"`))).toEqual(
    Array(5).fill(true),
  );
  expect(result).toMatchObject({
    phase_1_analyses: {
      technical: { speaker: 'ollama/deepseek-r1', passages: expect.arrayContaining([expect.stringMatching(/rsi/i)]) },
    },
    phase_2_conflict_check: { is_conflicting: false },
    phase_3_debate: null,
    phase_4_decision: { recommendation: 'BUY', vote_count: { BUY: 5, SELL: 0, HOLD: 0 }, average_confidence: 65 },
    usage: { calls: 5 },
  });
});

test("a context too long for the model's window is refused and never cut", async () => {
  const { orchestrator, server } = await library();
  await expect(orchestrator.analyze(QUESTION, { context: '1,2\n'.repeat(5000) })).rejects.toThrow(/contextTokens/);
  expect(server.requests).toEqual([]);
});

test('a conflict is not debated by default', async () => {
  const { orchestrator } = await library(SPLIT());
  expect(await orchestrator.analyze(QUESTION)).toMatchObject({
    phase_2_conflict_check: {
      is_conflicting: true,
      individual_votes: { technical: 'BUY', onchain: 'SELL', sentiment: 'BUY', fundamental: 'BUY', risk: 'HOLD' },
    },
    phase_3_debate: null,
    phase_4_decision: { vote_count: { BUY: 3, SELL: 1, HOLD: 1 }, average_confidence: 60 },
  });
});

test('after a debate the decision is the revised consensus, and a failed revision or side costs only itself', async () => {
  const { orchestrator } = await library({ ...SPLIT(), technical: [{}, 'Hmm.'], bear: 'Hmm.' });
  const result = await orchestrator.analyze(QUESTION, { enableDebate: true, context: { price: 45_000 } });
  expect(result.phase_1_analyses.onchain.recommendation).toBe('SELL');
  expect(result.phase_3_debate).toMatchObject({ bull: { confidence: 70 }, bear: { failed: true }, summary: null });
  expect(result.phase_4_decision).toMatchObject({
    vote_count: { BUY: 4, SELL: 0, HOLD: 1 },
    average_confidence: 65,
    final_reasoning: expect.stringMatching(/^4 of 5 analysts vote BUY.\ntechnical: /),
  });
});

test('a tie is a HOLD', async () => {
  const sell = { recommendation: 'SELL' };
  const { orchestrator } = await library({ onchain: sell, sentiment: sell, risk: { recommendation: 'HOLD' } });
  const { phase_4_decision } = await orchestrator.analyze(QUESTION);
  expect(phase_4_decision).toMatchObject({ recommendation: 'HOLD', final_reasoning: expect.stringContaining('tied') });
});

test('a model that fails everyone is an error and never a HOLD', async () => {
  const { orchestrator } = await library({ all: 'Hmm.' });
  await expect(orchestrator.analyze(QUESTION)).rejects.toThrow(ModelError);
});

test("the day's budget holds across questions", async () => {
  const { orchestrator, server } = await library({}, { budget: { dayCalls: 10 } });
  const results = await Promise.all([orchestrator.analyze('One?'), orchestrator.analyze('Two?')]);
  expect(results.map(({ usage }) => usage.calls)).toEqual([5, 5]);
  await expect(orchestrator.analyze('Three?')).rejects.toThrow(/budget of 10 model calls/);
  expect(server.requests).toHaveLength(10);
});

test('apiKey goes to its own backend alone', async () => {
  vi.stubEnv('GROQ_API_KEY', 'from-env');
  const other = await modelServer();
  const roles = { risk: { ...other.llm, backend: 'groq' }, onchain: other.llm };
  const { orchestrator, server } = await library({}, { backend: 'openai', apiKey: 'given', roles });
  await orchestrator.analyze(QUESTION);
  const keys = ({ requests }) => requests.map(({ headers }) => headers.authorization).sort();
  expect(keys(server)).toEqual(Array(3).fill('Bearer given'));
  expect(keys(other)).toEqual(['Bearer from-env', undefined]);
});

test('rules use the facts in the context, and say so when there are none', async () => {
  const orchestrator = new TradingOrchestrator();
  const informed = await orchestrator.analyze(QUESTION, { context: { price: 45_000, sma_50d: 40_000, RSI: 65 } });
  expect(informed.phase_2_conflict_check.individual_votes).toEqual({ technical: 'BUY' });
  expect(informed.phase_1_analyses.technical).toMatchObject({
    speaker: 'rules',
    reasoning: expect.stringContaining('RSI 65'),
  });
  expect((await orchestrator.analyze(QUESTION, { enableDebate: true })).phase_4_decision).toMatchObject({
    vote_count: { BUY: 0, SELL: 0, HOLD: 0 },
    final_reasoning: expect.stringContaining('no opinion'),
  });
});

test('printFinalDecision shows the decision and who spoke, with no escape codes', async () => {
  const { orchestrator } = await library({ ...SPLIT(), technical: { reasoning: 'Up \u001b[2J\u202emore.' } });
  const log = vi.spyOn(console, 'log').mockImplementation(() => {});
  orchestrator.printFinalDecision(await orchestrator.analyze(QUESTION, { enableDebate: true }));
  const [[text]] = log.mock.calls;
  expect(text).toMatch(
    /^Decision: BUY.*BUY 4, SELL 0, HOLD 1.*onchain +BUY +90, was SELL \(ollama\/deepseek-r1\).*12 model calls/s,
  );
  expect(text).toContain('Bull states 70 and bear 45, unchecked');
  expect(text.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\p{Cf}]/u);
});

test.each([
  [{ backend: 'ollama', modle: 'x' }, /Did you mean ".*model"/],
  [{ backend: 'openai', model: 'gpt-6-luna' }, /OPENAI_API_KEY/],
  [{ backend: 'groq', api_key: 'k' }, /Did you mean "apiKey"/],
  [{ model: 'deepseek-r1' }, /needs its backend/],
])('the options %j are refused', (options, message) => {
  expect(() => new TradingOrchestrator(options)).toThrow(message);
});

test.each([
  ['no question', undefined, {}],
  ['a blank question', ' ', {}],
  ['too much context', QUESTION, { context: 'x'.repeat(60_000) }],
  ['context that is not JSON', QUESTION, { context: { size: 1n } }],
  ['a Map as context', QUESTION, { context: new Map([['rsi', 65]]) }],
  ['a Set inside the context', QUESTION, { context: { held: new Set(['BTC']) } }],
  ['context that was not awaited', QUESTION, { context: Promise.resolve({ rsi: 65 }) }],
  ['a number as context', QUESTION, { context: 65 }],
  ['a misspelt option', QUESTION, { enable_debate: true }],
  ['enableDebate as text', QUESTION, { enableDebate: 'false' }],
  ['true in place of the options', QUESTION, true],
])('%s is refused', async (_, question, options) => {
  await expect(new TradingOrchestrator().analyze(question, options)).rejects.toThrow(InputError);
});
