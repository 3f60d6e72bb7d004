import { describe, expect, test } from 'vitest';
import { checkFacts } from '../../src/domain/debate/fact-check.js';
import { ModelError } from '../../src/domain/errors.js';
import { readCalls, readUsage } from '../../src/steps/models/usage.js';
import { completion, http, validReply } from '../support/model-server.js';
import { briefing, hearing, seated } from './seated.js';

const verdict = (overrides = {}) => JSON.stringify({ ...validReply('judge'), target: 112_000, ...overrides });
const DRAFT = verdict({ signal: 'SELL', confidence: 20 });
const BUY = { signal: 'BUY', confidence: 72, target: 112_000 };

describe('a usable verdict', () => {
  test.each([
    ['in a code fence', `\`\`\`json\n${verdict()}\n\`\`\``],
    ['after prose with braces', `Given {the trend}, here is my answer:\n${verdict()}\nGood luck!`],
    ['after a thought that holds another draft', `<think>Perhaps ${DRAFT}, or {"signal": </think>${verdict()}`],
    ['after a thought that the chat template opened', `Perhaps ${DRAFT}, or {"signal": "HO\n</think>\n${verdict()}`],
    ['after the format was repeated', `The form is {"signal": ..., "confidence": ...}, so:\n${verdict()}`],
    ['given twice alike', `${verdict()}\nOnce more:\n${verdict({ reason: 'Other words.' })}`],
    ['inside a wrapper', `{"verdict": ${verdict()}}`],
    ['with a thought tag in its text', verdict({ reason: 'A headline said </think> and <think>.' })],
    ['with extra keys', verdict({ size: '100%', notes: [{ stop: 1 }] })],
    ['with a trailing comma and a comment', verdict().replace(/}$/, ', // done\n}')],
    ['with single quotes', verdict().replaceAll('"', "'")],
    ['with keys in another case', verdict().replace('risk_level', 'riskLevel').replace('"signal"', '"Signal"')],
    ['with its target as text', verdict({ target: '$112,000' })],
    ['with unescaped quotes in its text', verdict({ reason: 'X' }).replace('"X"', '"A "clean" break."')],
  ])('is read %s', async (_, reply) => {
    const { judge, server } = await seated({ replies: { judge: reply } });
    expect(await judge()).toMatchObject({ ...BUY, speaker: 'compatible/test-model' });
    expect(server.requests).toHaveLength(1);
  });

  test('keeps Chinese strings unchanged inside full-width punctuation', async () => {
    const reasoning = '趋势向上，但“巨鲸”，在卖出：注意｛风险｝［1］。';
    const reply = `｛“recommendation”：“buy”，“confidence”：８５，“reasoning”：“${reasoning}”，"metadata"：｛"rsi_signal"："中性，偏强"｝｝`;
    const { committee } = await seated({ replies: { technical: reply } });
    expect(await committee.analyse('technical', briefing())).toMatchObject({
      recommendation: 'BUY',
      confidence: 85,
      reasoning,
      metadata: { rsi_signal: '中性，偏强' },
    });
  });

  test.each([
    [0.85, 85],
    [85, 85],
    ['85%', 85],
    ['0.57', 57],
    ['0.5%', 0.5],
    ['1%', 1],
    [0, 0],
    [100, 100],
  ])('reads a confidence of %j as %d', async (confidence, expected) => {
    const { judge } = await seated({ replies: { judge: { signal: 'buy', confidence } } });
    expect(await judge()).toMatchObject({ signal: 'BUY', confidence: expected });
  });

  test.each([
    [{ target: 0 }, { target: null }],
    [{ target: 'N/A' }, { target: null }],
    [{ next_review_hours: 0 }, { next_review_hours: 1 }],
    [{ next_review_hours: 9999 }, { next_review_hours: 168 }],
    [{ risk_level: 'high' }, { risk_level: 'HIGH' }],
  ])('reads %j as %j', async (given, expected) => {
    const { judge } = await seated({ replies: { judge: given } });
    expect(await judge()).toMatchObject(expected);
  });
});

describe('an unusable verdict', () => {
  test.each([
    ['a confidence of 150', verdict({ confidence: 150 }), /0 to 100/],
    ['a confidence of 1', verdict({ confidence: 1 }), /ambiguous/],
    ['a confidence of "8/10"', verdict({ confidence: '8/10' }), /0 to 100/],
    ['no confidence', verdict({ confidence: null }), /missing/],
    ['a range as target', verdict({ target: '61,000 ~ 63,000' }), /one price/],
    ['a bare range as target', verdict().replace('112000', '61000 ~ 63000'), /one price/],
    ['a bare 61,000 as target', verdict().replace('112000', '61,000'), /breaks near/],
    ['a percentage as target', verdict({ target: '12%' }), /one price/],
    ['61k as target', verdict({ target: '61k' }), /one price/],
    ['two differing verdicts', `${DRAFT}\n${verdict()}`, /two different/],
    ['a list of two verdicts', `[${DRAFT}, ${verdict()}]`, /two different/],
    ['a signal given twice', verdict().replace('{', '{"signal":"SELL",'), /twice/],
    ['a signal beside another recommendation', verdict({ recommendation: 'SELL' }), /two different/],
    ['a signal of "BUY or HOLD"', verdict({ signal: 'BUY or HOLD' }), /BUY, SELL or HOLD/],
    ['a draft and an answer that stops short', `${DRAFT}\nOn reflection: ${verdict().slice(0, -9)}`, /never closed/],
    ['a missing step', verdict({ steps: { trend: 'Up.' } }), /entry_signal/],
    ['prose alone', 'I would BUY with 80% confidence.', /no JSON/],
    ['an unclosed thought', `<think>${verdict()}`, /never ends/],
    ['empty content', http(200, completion(null)), /empty/],
    ['finish_reason length', http(200, completion(verdict(), { finish_reason: 'length' })), /token cap/],
    ['a refusal', http(200, completion(verdict(), { message: { refusal: 'No.' } })), /refused/],
    ['nesting without end', `{"signal":${'['.repeat(100_000)}`, /nested/],
  ])('with %s gets one repair and then fails', async (_, reply, problem) => {
    const { judge, server } = await seated({ replies: { judge: reply } });
    const error = await judge().catch((caught) => caught);
    expect(error).toBeInstanceOf(ModelError);
    expect(error.message).toMatch(problem);
    expect(server.requests).toHaveLength(2);
  });

  test('is repaired with the same schema and the reason, and both calls are on record', async () => {
    const { judge, server, store } = await seated({ replies: { judge: [{ confidence: 150 }, {}] } });
    expect(await judge()).toMatchObject(BUY);
    const [first, repair] = server.requests;
    expect(repair.body.response_format).toEqual(first.body.response_format);
    expect(repair.body.messages.at(-1).content).toContain('"150"');
    expect(await readUsage(store, '20250711-001')).toEqual({
      calls: 2,
      unusable: 1,
      inputTokens: 2000,
      outputTokens: 400,
      costUsd: '0',
    });
    expect(await readCalls(store, '20250711-001')).toMatchObject([
      {
        purpose: 'answer',
        messages: first.body.messages,
        reply: expect.stringContaining('150'),
        problem: expect.any(String),
      },
      {
        purpose: 'repair',
        speaker: 'compatible/test-model',
        promptVersion: expect.stringMatching(/^\w{12}$/),
        problem: null,
      },
    ]);
  });
});

describe('analysts and advocates', () => {
  test('an analyst that stays unusable is absent', async () => {
    const { committee } = await seated({ replies: { all: 'Hmm.' } });
    expect(await committee.analyse('risk', briefing())).toEqual({
      absent: expect.stringContaining('no usable reply'),
      failed: true,
    });
  });

  test('an analyst with no data is absent with no call', async () => {
    const { committee, server } = await seated();
    const bare = briefing({ snapshot: { facts: { close: 1, news_count_24h: 0 }, headlines: [] } });
    for (const role of ['onchain', 'sentiment', 'fundamental']) {
      expect(await committee.analyse(role, bare)).toMatchObject({ failed: false });
    }
    expect(server.requests).toEqual([]);
  });

  test.each([null, undefined, 'none', [1]])('metadata of %j leaves the report standing', async (metadata) => {
    const { committee } = await seated({ replies: { risk: { metadata, reasoning: '字'.repeat(9000) } } });
    const { reasoning, ...rest } = await committee.analyse('risk', briefing());
    expect(rest).toMatchObject({ recommendation: 'BUY', metadata: { stop_loss_level: null } });
    expect(reasoning).toHaveLength(3000);
  });

  test('a wrong and an unknown citation are unverified, and the rest stands', async () => {
    const cite = (fact, value) => ({ claim: 'So.', evidence: [{ fact, value }] });
    const bull = { confidence: 90, arguments: [cite('rsi', 28), cite('whale_index', 7), cite('close', 100_000)] };
    const { committee } = await seated({ replies: { bull } });
    const plea = await committee.argue('bull', briefing(), hearing().analyses);
    expect(checkFacts(plea, briefing().snapshot.facts)).toMatchObject({
      confidence: 30,
      arguments: [{ verified: false }, { verified: false }, { verified: true }],
    });
  });

  test.each([
    ['RSI', 58],
    ['Fear Greed', 71],
    ['fearGreed', 71],
  ])('a true citation of %j is verified, however the name is spelt', async (fact, value) => {
    const bull = { arguments: Array(3).fill({ claim: 'So.', evidence: [{ fact, value }] }) };
    const { committee } = await seated({ replies: { bull } });
    const plea = await committee.argue('bull', briefing(), hearing().analyses);
    expect(checkFacts(plea, { rsi: 58, fear_greed: 71 }).confidence).toBe(70);
  });

  test.each([2, 4])('%d arguments are unusable', async (length) => {
    const { committee } = await seated({
      replies: { bear: { arguments: Array(length).fill(validReply('bear').arguments[0]) } },
    });
    await expect(committee.argue('bear', briefing(), hearing().analyses)).rejects.toThrow(/exactly 3/);
  });
});
