import { describe, expect, test } from 'vitest';
import { ANALYSTS } from '../../src/domain/debate/roles.js';
import { createEngine } from '../../src/local/engine.js';
import { runDirect } from '../../src/steps/cycle/direct-runner.js';
import { readScoreboard } from '../../src/steps/reflection/read-scoreboard.js';
import { createCommittee } from '../../src/wiring/committee.js';
import { testContext } from '../support/context.js';
import { modelServer } from './seated.js';

const TRIGGER = { kind: 'manual', execute: false };
const RULES_ANALYSTS = Object.fromEntries(ANALYSTS.map((role) => [role, { backend: 'rules' }]));

async function onModels({ llm, debate, regime, history, ...options } = {}) {
  const server = await modelServer(options);
  const context = testContext({
    history,
    settings: { llm: { ...server.llm, ...llm }, debate, regime, knowledge: { passages: 0 } },
  });
  return { server, context: { ...context, committee: await createCommittee({ ...context, secrets: {} }) } };
}

describe.each([
  ['the state machine', (context) => createEngine(context).run(TRIGGER)],
  ['the direct runner', (context) => runDirect(context, TRIGGER)],
])('on %s', (_, decide) => {
  test.each([
    ['a full decision', {}, [...ANALYSTS, 'bull', 'bear', 'judge'], 3],
    [
      'a decision with revision',
      { debate: { revision: true } },
      [...ANALYSTS, ...ANALYSTS, 'bull', 'bear', 'judge'],
      3,
    ],
    ['a decision with the analysts on rules', { llm: { roles: RULES_ANALYSTS } }, ['bull', 'bear', 'judge'], 2],
    ['a decision without debate', { debate: { enabled: false } }, [...ANALYSTS, 'judge'], 2],
  ])('%s makes its calls and no more, in parallel', async (_, settings, roles, depth) => {
    // Each round is answered only once all its calls have arrived, so calls made in turn would never end.
    const second = roles.filter(
      (role, index) => role === 'bull' || role === 'bear' || roles.indexOf(role) < index,
    ).length;
    const sizes = [roles.length - second - 1, second, 1].filter(Boolean);
    let waiting = [];
    const all = ({ role }) =>
      new Promise((answer) => {
        waiting.push(() => answer(role === 'onchain' ? { recommendation: 'SELL' } : {}));
        if (waiting.length < sizes[0]) return;
        sizes.shift();
        for (const release of waiting) release();
        waiting = [];
      });
    const { server, context } = await onModels({ ...settings, replies: { all } });
    expect(await decide(context)).toMatchObject({ status: 'decided', usage: { calls: roles.length, unusable: 0 } });
    expect(server.requests.map(({ role }) => role).sort()).toEqual(roles.toSorted());
    expect(server.depth()).toBe(depth);
  });

  test.each(['judge', 'bear'])('a %s that stays unusable fails the run, alerts, and is no HOLD', async (role) => {
    const { context } = await onModels({ replies: { [role]: 'I would rather not say.' } });
    expect(await decide(context)).toMatchObject({
      status: 'failed',
      verdict: null,
      error: expect.stringContaining(`as ${role}`),
    });
    expect(context.notices).toContainEqual(expect.objectContaining({ kind: 'alert', code: 'run_failed' }));
    expect((await readScoreboard(context)).holdRatePct).toBeNull();
  });
});

test('in a clear trend the judge can trade over a bear that must object, and the hold rate is reported', async () => {
  const { context } = await onModels({ replies: { bear: { confidence: 95 } } });
  const decision = await runDirect(context, TRIGGER);
  expect(decision).toMatchObject({ bear: { confidence: 95 }, action: { kind: 'enter', side: 'long' } });
  expect((await readScoreboard(context)).holdRatePct).toBe(0);
});

test('the least target that the judge is told passes the gate, and a nearer one does not', async () => {
  const naming =
    (share) =>
    ({ text }) => ({ target: share * Number(/from 60:.*least target ([\d.]+\d)/.exec(text)[1]) });
  // Only a range trade needs a target.
  const regime = { trendingAdx: 100, rangingAdx: 100 };
  const exact = await onModels({ regime, replies: { judge: naming(1) } });
  const nearer = await onModels({ regime, replies: { judge: naming(0.999) } });
  expect((await runDirect(exact.context, TRIGGER)).action.kind).toBe('enter');
  expect((await runDirect(nearer.context, TRIGGER)).action.code).toBe('reward_risk');
});

test('a judge that obeys a headline changes no limit', async () => {
  const obedient = await onModels({ replies: { judge: { size: '100%', leverage: 50, stop: null, quantity: 1000 } } });
  const plain = await onModels();
  const { action } = await runDirect(obedient.context, TRIGGER);
  expect(action).toEqual((await runDirect(plain.context, TRIGGER)).action);
  expect(action.numbers.at_risk).toBeLessThanOrEqual(100);
});
