import { expect, it, onTestFinished, vi } from 'vitest';
import { MemoryStore } from '../../src/adapters/memory/memory-store.js';
import { QUEUE, RunQueue } from '../../src/local/scheduler-queue.js';
import { storeWith } from '../../src/ports/store-with.js';
import { testContext } from '../support/context.js';

it('alerts once for all the runs that a full disk keeps from being recorded, and again when it next fills', async () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const memory = new MemoryStore();
  let full = true;
  const store = storeWith(memory, {
    put: (...args) => (full ? Promise.reject(new Error('The disk is full.')) : memory.put(...args)),
  });
  const context = testContext({ store });
  const [stop, warnings] = [new AbortController(), []];
  onTestFinished(() => stop.abort());
  const queue = new RunQueue(context, stop.signal, (line) => warnings.push(line));
  async function send(...keys) {
    await queue.send(keys.map((key) => ({ kind: 'schedule', execute: false, key })));
    // Past the steps' own retries, and short of the queue's.
    await vi.advanceTimersByTimeAsync(15_000);
  }
  const alerts = () => context.notices.filter(({ kind }) => kind === 'alert');

  await send('one', 'two', 'three');
  expect(warnings).toHaveLength(2);
  expect(alerts()).toMatchObject([{ code: 'run_failed', message: expect.stringContaining('The disk is full.') }]);

  full = false;
  await send('four');
  expect(await store.get(QUEUE, 'four')).toBeUndefined();
  full = true;
  await send('five');
  expect(alerts()).toHaveLength(2);
});
