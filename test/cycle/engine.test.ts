import { describe, expect, it, vi } from 'vitest';
import { ModelError } from '../../src/domain/errors.js';
import { DAY_MS, HOUR_MS } from '../../src/domain/time.js';
import { createEngine } from '../../src/local/engine.js';
import { DECISIONS, PREDICTIONS, TCA } from '../../src/ports/collections.js';
import { storeWith } from '../../src/ports/store-with.js';
import { parseTrigger } from '../../src/steps/cycle/admit.js';
import { runDirect } from '../../src/steps/cycle/direct-runner.js';
import { REVIEWS } from '../../src/steps/cycle/reviews.js';
import { TASKS } from '../../src/steps/cycle/tasks.js';
import { SCOREBOOKS } from '../../src/steps/reflection/collections.js';
import { readAccount } from '../../src/steps/trading/account-item.js';
import { TREND_TIME, testContext, withJudge } from '../support/context.js';

const values = async (context, collection) => (await context.store.list(collection)).map(({ value }) => value);
const speaking = (context, overrides) => ({ ...context, committee: { ...context.committee, ...overrides } });
const fail = async () => {
  throw new ModelError('it broke');
};

/** Lets the interpreter's retry intervals pass at once. */
async function withoutWaiting(work) {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  const ticking = setInterval(() => vi.advanceTimersByTime(1000), 1);
  try {
    return await work();
  } finally {
    clearInterval(ticking);
    vi.useRealTimers();
  }
}

describe('a run through the state machine', () => {
  it('opens a long with its stop, and records the decision, the prediction and the costs', async () => {
    const context = withJudge(testContext());
    const decision = await createEngine(context).run({});
    expect(decision).toMatchObject({ id: '20240331-001', status: 'decided', action: { kind: 'enter', side: 'long' } });
    const { price, snapshot } = decision.briefing;
    expect(1 - decision.action.stop / price).toBeCloseTo((5 * snapshot.facts.atr) / price, 3);
    expect([decision.bull.arguments.length, decision.bear.arguments.length]).toEqual([3, 3]);
    expect(await values(context, PREDICTIONS)).toMatchObject([
      { signal: 'BUY', confidence: 72, actual_outcome: 'pending' },
    ]);
    expect(await values(context, TCA)).toMatchObject([{ delayCostBps: 0, filledShare: 1 }]);
    expect(context.notices.map(({ kind }) => kind)).toEqual(['started', 'fill', 'verdict']);
  });

  it.each([{}, { debate: { enabled: false } }, { debate: { revision: true } }])(
    'equals the direct runner with %o',
    async (settings) => {
      const [machine, direct] = [testContext({ settings }), testContext({ settings })];
      const engine = createEngine(machine);
      for (let time = TREND_TIME; time < TREND_TIME + 5 * DAY_MS; time += 12 * HOUR_MS) {
        machine.clock.time = direct.clock.time = time;
        expect(await engine.run({ kind: 'schedule' })).toEqual(
          await runDirect(direct, parseTrigger({ kind: 'schedule' })),
        );
      }
      expect((await readAccount(machine.store)).positions).toEqual((await readAccount(direct.store)).positions);
    },
  );

  it('debates once when a trigger is delivered three times at once', async () => {
    const context = withJudge(testContext());
    const engine = createEngine(context);
    const results = await Promise.all([1, 2, 3].map(() => engine.run({ kind: 'schedule', key: 'window' })));
    expect(results.filter(Boolean)).toHaveLength(1);
    expect(await values(context, DECISIONS)).toHaveLength(1);
  });

  it('enters once when two triggers for one symbol run at once', async () => {
    const context = withJudge(testContext());
    const engine = createEngine(context);
    const results = await withoutWaiting(() => Promise.all([engine.run({}), engine.run({ kind: 'price_spike' })]));
    expect(results.map(({ action }) => action.kind).sort()).toEqual(['enter', 'hold']);
  });

  it('resumes an execution without asking any agent again', async () => {
    const context = withJudge(testContext());
    const first = await createEngine(context).run({}, { execution: 'one' });
    const again = await createEngine(speaking(context, { analyse: fail, argue: fail, judge: fail })).run(
      {},
      { execution: 'one' },
    );
    expect(again).toEqual(first);
    expect(await values(context, TCA)).toHaveLength(1);
  });

  it('hears nobody on stale candles', async () => {
    const context = speaking(testContext({ start: TREND_TIME + 10 * DAY_MS + 12 * HOUR_MS }), {
      analyse: fail,
      judge: fail,
    });
    expect(await createEngine(context).run({})).toMatchObject({
      status: 'skipped',
      analysts: null,
      action: { code: 'stale_data' },
    });
  });

  it('skips an unclear regime on schedule, and debates it when asked', async () => {
    const engine = createEngine(
      withJudge(testContext({ settings: { regime: { trendingAdx: 100, rangingAdx: 1, volatileRatio: 9 } } })),
    );
    expect(await engine.run({ kind: 'schedule' })).toMatchObject({
      status: 'skipped',
      verdict: null,
      action: { code: 'unclear_regime' },
    });
    expect(await engine.run({})).toMatchObject({ status: 'decided', action: { code: 'unclear_regime' } });
  });

  it('only advises on a manual run with real money, unless told to execute', async () => {
    const engine = createEngine(withJudge(testContext({ settings: { capital: 5000, exchange: { mode: 'live' } } })));
    expect((await engine.run({})).action).toMatchObject({ kind: 'hold', code: 'advice_only' });
    expect((await engine.run({ execute: true })).action.kind).toBe('enter');
  });

  it('shows the judge why the open position was opened', async () => {
    const context = testContext();
    await createEngine(withJudge(context, { reason: 'a breakout' })).run({});
    const { briefing } = await createEngine(context).run({ kind: 'review_due' });
    expect(briefing.position).toMatchObject({ side: 'long', reason: 'a breakout' });
  });

  it('refuses to start when a task has no local handler', () => {
    const { JudgeFunction: _judge, ...tasks } = TASKS;
    expect(() => createEngine(testContext(), tasks)).toThrow(/Judge has no local task/);
  });
});

describe('a failure', () => {
  it.each(['Open', 'DetectRegime', 'Argue', 'Judge', 'Gate', 'Execute'])(
    'in %s is recorded, alerts, and is no HOLD',
    async (name) => {
      const context = withJudge(testContext());
      const decision = await withoutWaiting(() =>
        createEngine(context, { ...TASKS, [`${name}Function`]: fail }).run({}),
      );
      expect(decision).toMatchObject({
        status: 'failed',
        error: 'it broke',
        action: { kind: 'hold', code: 'run_failed' },
      });
      expect(await values(context, PREDICTIONS)).toMatchObject([{ status: 'failed', signal: null }]);
      expect(context.notices.at(-1)).toMatchObject({ kind: 'alert', code: 'run_failed' });
      expect((await readAccount(context.store)).positions).toEqual({});
    },
  );

  it('in Record is recorded with the order that was placed', async () => {
    const RecordFunction = (context, event) => (event.error ? TASKS.RecordFunction(context, event) : fail());
    const decision = await withoutWaiting(() =>
      createEngine(withJudge(testContext()), { ...TASKS, RecordFunction }).run({}),
    );
    expect(decision).toMatchObject({ status: 'failed', action: { kind: 'enter' } });
  });

  it('in Record, once the decision is stored, is thrown with that decision and alerts once', async () => {
    const context = withJudge(testContext());
    const put = (collection, ...rest) => (collection === PREDICTIONS ? fail() : context.store.put(collection, ...rest));
    const engine = createEngine({ ...context, store: storeWith(context.store, { put }) });
    for (const _again of [1, 2]) {
      await expect(withoutWaiting(() => engine.run({}, { execution: 'one' }))).rejects.toMatchObject({
        message: expect.stringMatching(/record could not be completed: it broke/),
        decision: { action: { kind: 'enter' } },
      });
    }
    expect(context.notices.filter(({ kind }) => kind === 'alert')).toMatchObject([{ code: 'record_failed' }]);
    expect(await values(context, REVIEWS)).toHaveLength(1);

    await createEngine(context).run({}, { execution: 'one' });
    expect(await values(context, PREDICTIONS)).toMatchObject([{ signal: 'BUY' }]);
  });

  it('in scoring alerts once a day, and the judge still exits', async () => {
    const context = withJudge(testContext());
    await createEngine(context).run({});
    let damaged = true;
    const get = (collection, key) =>
      damaged && collection === SCOREBOOKS ? fail() : context.store.get(collection, key);
    const RecordFunction = async (...args) => {
      damaged = false;
      return TASKS.RecordFunction(...args).finally(() => (damaged = true));
    };
    const selling = withJudge(
      { ...context, store: storeWith(context.store, { get }) },
      { signal: 'SELL', target: null },
    );
    const engine = createEngine(selling, { ...TASKS, RecordFunction });
    expect(await engine.run({})).toMatchObject({ status: 'decided', action: { kind: 'exit' } });
    await engine.run({});
    expect(context.notices.filter(({ kind }) => kind === 'alert')).toMatchObject([
      { code: 'scoring_failed', symbol: 'BTC/USDT', message: expect.stringContaining('it broke') },
    ]);
  });

  it('in Execute, after the order went out, is recorded and alerted with that order', async () => {
    const context = withJudge(testContext());
    const put = (collection, ...rest) => (collection === TCA ? fail() : context.store.put(collection, ...rest));
    const engine = createEngine({ ...context, store: storeWith(context.store, { put }) });
    const decision = await withoutWaiting(() => engine.run({}));
    const { quantity, stop } = (await readAccount(context.store)).positions['BTC/USDT'];
    expect(decision).toMatchObject({ status: 'failed', action: { kind: 'enter', quantity, stop } });
    expect(context.notices.at(-1).message).toContain(`Its order did go out: enter long ${quantity} at`);
  });

  it('of one analyst leaves it absent, and of all of them fails the run', async () => {
    const context = testContext();
    const analyse = (role, briefing) => (role === 'onchain' ? fail() : context.committee.analyse(role, briefing));
    expect(await createEngine(speaking(context, { analyse })).run({})).toMatchObject({
      status: 'decided',
      analysts: { onchain: { absent: 'it broke', failed: true } },
    });
    expect(await createEngine(speaking(context, { analyse: fail })).run({})).toMatchObject({
      status: 'failed',
      error: expect.stringMatching(/No analyst.*it broke/),
    });
  });

  it.each([{ symbol: 'bitcoin' }, { symbl: 'BTC/USDT' }, { startAt: 'soon' }, [], 'text'])(
    'of the input %o is recorded',
    async (input) => {
      const { status, error } = await createEngine(testContext()).run(input);
      expect([status, error]).toEqual(['failed', expect.stringMatching(/input is not valid/)]);
    },
  );

  it('stays a failure when its execution is started again', async () => {
    const context = withJudge(testContext());
    await createEngine(speaking(context, { judge: fail })).run({}, { execution: 'one' });
    expect((await createEngine(context).run({}, { execution: 'one' })).status).toBe('failed');
    expect(await values(context, TCA)).toEqual([]);
  });
});
