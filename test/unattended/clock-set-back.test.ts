import { afterEach, expect, it, vi } from 'vitest';
import { FEED_CACHE, FeedCache } from '../../src/adapters/feeds/feed-cache.js';
import { parseSettings } from '../../src/config/parse-settings.js';
import { DAY_MS, HOUR_MS, isoTime, MINUTE_MS } from '../../src/domain/time.js';
import { advanceWatch, NEW_WATCH } from '../../src/domain/triggers/watch.js';
import { runScheduler } from '../../src/local/scheduler.js';
import { QUEUE, RunQueue } from '../../src/local/scheduler-queue.js';
import { silenceAlarm } from '../../src/local/scheduler-silence.js';
import { DECISIONS } from '../../src/ports/collections.js';
import { checkApproval } from '../../src/steps/chat/approval.js';
import { sendDigestIfDue } from '../../src/steps/chat/digest.js';
import { collectGuests } from '../../src/steps/chat/guests.js';
import { TREND_TIME, testContext } from '../support/context.js';

afterEach(() => vi.useRealTimers());

/** The scheduler on faked timers and a wall clock that can be set. `passes` counts the monitor's looks at the price. */
function scheduled(start) {
  vi.useFakeTimers({ now: start });
  const context = testContext({ start });
  const stop = new AbortController();
  const state = { passes: 0, windows: [] };
  const market = {
    async path() {
      state.passes++;
      return { candles: [] };
    },
  };
  const sink = { send: async (triggers) => void state.windows.push(...triggers.map(({ key }) => key.slice(-24, -8))) };
  const done = runScheduler({ ...context, market, clock: { now: Date.now } }, sink, stop.signal, () => {});
  return Object.assign(state, {
    pass: (minutes) => vi.advanceTimersByTimeAsync(minutes * MINUTE_MS),
    step: (ms) => vi.setSystemTime(Date.now() + ms),
    async end() {
      stop.abort();
      await Promise.all([done, vi.advanceTimersByTimeAsync(1000)]);
    },
  });
}

it('keeps the monitor at a pass a minute, and runs no window twice', async () => {
  const t = scheduled(TREND_TIME + 3 * HOUR_MS + 50.5 * MINUTE_MS);
  await t.pass(20);
  t.step(-HOUR_MS);
  t.passes = 0;
  await t.pass(70);
  await t.end();
  expect([t.passes, t.windows]).toEqual([70, ['2024-03-31T04:00']]);
});

it('runs the next window after a clock that was a month ahead is put right', async () => {
  const t = scheduled(TREND_TIME + 30 * DAY_MS + 3 * HOUR_MS + 50 * MINUTE_MS);
  await t.pass(2);
  t.step(-30 * DAY_MS);
  await t.pass(10);
  await t.end();
  expect(t.windows).toEqual(['2024-03-31T04:00']);
});

it('still makes a pass at once when a machine wakes from sleep', async () => {
  const t = scheduled(TREND_TIME + 10 * MINUTE_MS);
  await t.pass(0.1);
  t.step(HOUR_MS);
  await t.pass(0.01);
  await t.end();
  expect(t.passes).toBe(2);
});

it('starts a queued run whose turn was given before the step', async () => {
  const context = testContext({ settings: { schedule: { staggerSeconds: 1 } } });
  await context.store.set(QUEUE, 'one', { kind: 'schedule', execute: false, startAt: isoTime(TREND_TIME + HOUR_MS) });
  const queue = new RunQueue(context, new AbortController().signal, () => {});
  await queue.resume();
  await queue.settle();
  expect(await context.store.list(DECISIONS)).toHaveLength(1);
});

it('sounds the silence alarm after ten failed passes', () => {
  const context = testContext();
  const alarm = silenceAlarm(context);
  const counts = Array.from({ length: 10 }, (_, pass) => {
    context.clock.time += pass === 5 ? -HOUR_MS : MINUTE_MS;
    alarm(['down']);
    return context.notices.length;
  });
  expect(counts.join('')).toBe('0000000001');
});

it('ends a trigger’s cooldown on time', () => {
  const settings = parseSettings({ triggers: { priceSpike: { cooldownMinutes: 30 } } });
  const look = (watch, mark, minute) =>
    advanceWatch(
      watch,
      [{ kind: 'price_spike', symbol: 'BTC/USDT', crossing: { mark, question: () => mark } }],
      settings,
      TREND_TIME + minute * MINUTE_MS,
    );
  const stepped = look(look(NEW_WATCH, 'risen', 0), 'fallen', -60);
  expect([-31, -30].map((minute) => look(stepped, 'fallen', minute).outbox[0].question)).toEqual(['risen', 'fallen']);
});

it('repeats no digest across midnight, and skips none after a clock that was a month ahead', async () => {
  const context = testContext({ settings: { chat: { digestHour: 0 }, schedule: { timezone: 'UTC' } } });
  const sentAt = async (time) => {
    context.clock.time = TREND_TIME + time;
    await sendDigestIfDue(context);
    return context.notices.splice(0).length;
  };
  const counts = [];
  for (const time of [MINUTE_MS, -HOUR_MS, MINUTE_MS, 30 * DAY_MS, DAY_MS]) counts.push(await sentAt(time));
  expect(counts).toEqual([1, 0, 0, 1, 1]);
});

it('asks a feed again', async () => {
  const { store, clock } = testContext();
  const fetch = vi.fn(async () => ({ headlines: [] }));
  const source = { feed: 'rss', identity: 'a', provider: 'A', refreshMs: 5 * MINUTE_MS, fetch };
  const cache = new FeedCache(store, clock, 1000);
  await cache.read(source);
  clock.time -= HOUR_MS;
  await cache.read(source);
  await cache.read(source);
  expect(fetch).toHaveBeenCalledTimes(2);
  const released = { delivery: {}, problem: null, failures: 0, dueAt: 5, claimed: false };
  expect(FEED_CACHE.schema.parse(FEED_CACHE.upgrades[0](released))).toMatchObject({ dueAt: 5, writtenAt: 0 });
});

it('ends the waits for guests and for an approval', async () => {
  const members = [{ id: 'ou_1', name: 'A', can: ['report', 'approve'] }];
  const context = testContext({ settings: { chat: { feishu: { chatId: 'oc_1', approval: true, members } } } });
  const batch = { id: '20240331-001', asOf: TREND_TIME, position: null, action: { kind: 'enter' } };
  const look = async () => [(await collectGuests(context, batch)).waiting, await checkApproval(context, batch)];
  expect(await look()).toEqual([true, 'waiting']);
  context.clock.time -= HOUR_MS;
  expect(await look()).toEqual([false, 'refused']);
});
