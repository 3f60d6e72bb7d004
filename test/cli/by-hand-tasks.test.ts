import { expect, onTestFinished, test, vi } from 'vitest';
import { byHandTasks } from '../../src/cli/decide/by-hand-tasks.js';
import { ExchangeError } from '../../src/domain/errors.js';
import { createEngine } from '../../src/local/engine.js';
import { testContext, withJudge } from '../support/context.js';

test('a run by hand says that someone must follow up an order that it leaves unresolved', async () => {
  vi.spyOn(process, 'on').mockReturnThis();
  const written = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  onTestFinished(() => vi.restoreAllMocks());
  const context = withJudge(testContext());
  const exchange = { ...context.exchange, lookup: () => Promise.reject(new ExchangeError('no answer')) };
  const { action } = await createEngine({ ...context, exchange }, byHandTasks('BTC/USDT')).run({});
  expect(action.code).toBe('entry_unresolved');
  expect(written.mock.calls.join()).toMatch(/BTC\/USDT: an order is unresolved.*tribunal run/);
});
