import { expect, it, onTestFinished, vi } from 'vitest';
import { eventNotifier } from '../../src/adapters/aws/event-notifier.js';
import { chatNotifier } from '../../src/adapters/chat/chat-notifier.js';
import { ReplayClock } from '../../src/adapters/clock/clocks.js';
import { MemoryStore } from '../../src/adapters/memory/memory-store.js';
import { settingsSchema } from '../../src/domain/settings/settings.js';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '../../src/domain/time.js';
import { ALERTS } from '../../src/ports/alert-collections.js';
import { storeWith } from '../../src/ports/store-with.js';
import { readWaitingAlerts } from '../../src/steps/chat/read-waiting-alerts.js';
import { deliver } from '../../src/steps/trading/deliver.js';
import { startChatServer } from '../support/feishu.js';

const DOWN = { status: 503, body: 'down' };
const alertOf = (message) => ({ kind: 'alert', code: 'no_stop', symbol: 'BTC/USDT', message });
const fail = () => Promise.reject(new Error('no store'));

/** `start()` is a new process on the same store. `refuse(service, text)` gives the reply to a post, if it is a refusal. */
async function setUp(services = ['feishu'], start = Date.UTC(2025, 6, 11, 8)) {
  const clock = new ReplayClock(start);
  const inner = new MemoryStore();
  const world = { clock, inner, store: storeWith(inner, {}), warnings: [], taken: [], refuse: () => null };
  const server = await startChatServer({
    now: () => clock.now(),
    onPost(service, text) {
      const reply = world.refuse(service, text);
      if (reply) server.script(service, reply);
      else world.taken.push({ service, text });
    },
  });
  onTestFinished(server.close);
  const secrets = Object.assign({}, ...services.map((name) => server.secrets[name]));
  const options = { settings: settingsSchema.parse({}), secrets, warn: (line) => world.warnings.push(line) };
  return Object.assign(world, {
    server,
    start: () => chatNotifier({ ...options, store: world.store }, clock),
    waiting: () => readWaitingAlerts({ store: inner, clock }),
    /** The messages of the alerts that a service took, in order. */
    heard: (name = 'feishu') =>
      world.taken.flatMap(({ service, text }) => (service === name && text.match(/<?m\d+|poison/g)) || []),
    async raise(notifier, ...messages) {
      for (const message of messages) notifier.notify(alertOf(message));
      await notifier.flush();
    },
    async later(ms, notifier = world.start()) {
      clock.time += ms;
      notifier.sendWaiting();
      await notifier.flush();
    },
  });
}

it('keeps an alert for the channel that is down, over restarts, and tries once a minute', async () => {
  const t = await setUp(['feishu', 'slack']);
  t.refuse = (service) => service === 'feishu' && DOWN;
  await t.raise(t.start(), 'm1');
  expect(t.warnings).toContain('1 alert waits for Feishu: HTTP 503 down');
  for (let minute = 0; minute < 30; minute++) await t.later(MINUTE_MS);
  expect(t.server.texts('feishu')).toHaveLength(4 + 30);
  expect(await t.waiting()).toMatchObject([
    { message: 'm1', waitsFor: [{ channel: 'feishu', problem: 'HTTP 503 down' }] },
  ]);

  t.refuse = () => null;
  await t.later(3 * DAY_MS);
  await t.later(MINUTE_MS);
  expect(t.taken).toEqual([
    { service: 'slack', text: '[Tribunal PAPER] ⚠ A position had no stop · BTC/USDT\nm1' },
    {
      service: 'feishu',
      text: '[Tribunal PAPER] ⚠ A position had no stop · BTC/USDT\nm1\nRaised: 2025-07-11 08:00 UTC',
    },
  ]);
  expect(await t.inner.list(ALERTS)).toEqual([]);
});

it('ends a long outage with a few messages, in order, and counts repeats', async () => {
  const t = await setUp();
  t.refuse = () => DOWN;
  const notifier = t.start();
  const messages = Array.from({ length: 150 }, (_, index) => `m${index}`);
  await t.raise(notifier, 'm0', 'm0', ...messages);
  expect(t.server.posts).toHaveLength(4);
  t.refuse = () => null;
  await t.later(HOUR_MS, notifier);
  expect(t.heard()).toEqual(messages);
  expect(t.taken).toHaveLength(3);
  expect(t.taken[0].text).toContain('m0\nRaised: 2025-07-11 08:00 UTC, 3 times until 2025-07-11 08:00 UTC');
});

it('honours a long Retry-After, in another process too', async () => {
  const t = await setUp(['slack']);
  t.server.script('slack', { status: 429, headers: { 'retry-after': '600' }, body: '' });
  await t.raise(t.start(), 'm1');
  await t.later(9 * MINUTE_MS);
  expect(t.server.posts).toHaveLength(1);
  await t.later(MINUTE_MS);
  expect([t.server.posts.length, await t.waiting()]).toEqual([2, []]);
});

it('lets no alert that is refused for good hold up another, and drops it after a week', async () => {
  const t = await setUp();
  t.refuse = (_service, text) => text.includes('poison') && { body: { code: 9499, msg: 'bad request' } };
  await t.raise(t.start(), 'm1', 'poison', 'm2');
  await t.raise(t.start(), 'm3');
  expect(t.heard()).toEqual(['m1', 'm2', 'm3']);
  expect(await t.waiting()).toMatchObject([{ message: 'poison' }]);
  await t.later(7 * DAY_MS);
  expect(await t.inner.list(ALERTS)).toEqual([]);
});

it('sends what a wrong webhook refused once that is mended, and little until then', async () => {
  const t = await setUp();
  t.refuse = () => ({ status: 404, body: 'no such hook' });
  await t.raise(t.start(), 'm1', 'm2', 'm3');
  t.server.posts.length = 0;
  for (let minute = 0; minute < 60; minute++) await t.later(MINUTE_MS);
  expect(t.server.posts).toHaveLength(4 * 2);
  t.refuse = () => null;
  await t.later(15 * MINUTE_MS);
  expect(t.heard()).toEqual(['m1', 'm2', 'm3']);
});

it('sends each alert once when five processes look at once', async () => {
  const t = await setUp();
  t.refuse = () => DOWN;
  await t.raise(t.start(), 'm1', 'm2');
  t.refuse = () => null;
  t.clock.time += MINUTE_MS;
  t.clock.sleep = () => new Promise((resolve) => setTimeout(resolve, 5));
  await Promise.all([1, 2, 3, 4, 5].map(() => t.later(0)));
  expect(t.heard()).toEqual(['m1', 'm2']);
});

it('sends an alert once while the store is down, and stores what is left when it is back', async () => {
  const t = await setUp(['feishu', 'slack']);
  const working = { ...t.store };
  Object.assign(t.store, { get: fail, put: fail, list: fail, remove: fail });
  t.refuse = (service) => service === 'slack' && DOWN;
  const notifier = t.start();
  await t.raise(notifier, 'm1');
  await t.later(MINUTE_MS, notifier);
  expect(t.heard()).toEqual(['m1']);
  await expect(notifier.stored()).rejects.toThrow('no store');

  Object.assign(t.store, working);
  await t.later(MINUTE_MS, notifier);
  t.refuse = () => null;
  await t.later(MINUTE_MS);
  expect([t.heard('feishu'), t.heard('slack')]).toEqual([['m1'], ['m1']]);
});

it('sends an alert while the store hangs', async () => {
  const t = await setUp();
  const hang = () => new Promise(() => {});
  Object.assign(t.store, { get: hang, put: hang, list: hang });
  t.start().notify(alertOf('m1'));
  await vi.waitFor(() => expect(t.heard()).toEqual(['m1']), { timeout: 30_000 });
});

it('is not held back by a clock that is set back an hour', async () => {
  const t = await setUp(['slack']);
  t.refuse = () => DOWN;
  const notifier = t.start();
  await t.raise(notifier, 'm1');
  t.refuse = () => null;
  t.clock.time -= HOUR_MS;
  const setBackTo = t.clock.now();
  await t.raise(notifier, 'm2');
  expect(t.heard('slack')).toEqual(['m1', 'm2']);
  expect(t.clock.now() - setBackTo).toBe(1000);
});

it('takes an alert out of the account’s outbox only once it is stored, and waits for no chat service', async () => {
  const t = await setUp();
  t.refuse = () => 'hang';
  const entry = { kind: 'alert', code: 'no_stop', message: 'm1' };
  await deliver({ store: t.store, notifier: t.start() }, 'BTC/USDT', entry);
  expect(await t.waiting()).toMatchObject([{ message: 'm1' }]);
  t.store.put = fail;
  await expect(deliver({ store: t.store, notifier: t.start() }, 'BTC/USDT', entry)).rejects.toThrow('no store');
});

it.each(['nothing', 'the bus', 'the table'])(
  'gets an alert from one function to another when %s fails',
  async (what) => {
    const t = await setUp(['feishu'], Date.now());
    const events = [];
    const bus = { put: async ([{ detail }]) => void events.push(JSON.parse(JSON.stringify(detail))) };
    if (what === 'the table') Object.assign(t.store, { get: fail, put: fail, list: fail });
    await t.raise(
      eventNotifier(what === 'the bus' ? { put: fail } : bus, t.store, () => {}),
      'm1',
    );
    const [tick, notify] = [eventNotifier(bus, t.store, () => {}), t.start()];
    for (const _minute of [1, 2]) {
      await t.later(MINUTE_MS, tick);
      for (const { alerts } of events.splice(0)) {
        notify.sendWaiting(alerts);
        await notify.flush();
      }
    }
    expect([t.heard(), await t.inner.list(ALERTS)]).toEqual([['m1'], []]);
  },
);
