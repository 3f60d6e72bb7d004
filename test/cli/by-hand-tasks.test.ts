import { expect, onTestFinished, test, vi } from 'vitest';
import { byHandTasks, unfinishedOrders } from '../../src/cli/decide/by-hand-tasks.js';
import { ExchangeError } from '../../src/domain/errors.js';
import { createEngine } from '../../src/local/engine.js';
import { testContext, withJudge } from '../support/context.js';

test('a run by hand says that someone must follow up an order that it leaves unresolved', async () => {
  vi.spyOn(process, 'on').mockReturnThis();
  onTestFinished(() => vi.restoreAllMocks());
  const context = withJudge(testContext());
  const exchange = { ...context.exchange, lookup: () => Promise.reject(new ExchangeError('no answer')) };
  const { action } = await createEngine({ ...context, exchange }, byHandTasks('BTC/USDT')).run({});
  expect(action.code).toBe('entry_unresolved');
  expect(await unfinishedOrders(context)).toEqual([
    expect.stringMatching(/^BTC\/USDT has an unresolved order.*tribunal run/),
  ]);

  await createEngine(context, byHandTasks('BTC/USDT')).run({});
  expect(await unfinishedOrders(context)).toEqual([]);
});
