import fc from 'fast-check';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { chatNotifier } from '../../src/adapters/chat/chat-notifier.js';
import { openChannel, signWebhook } from '../../src/adapters/chat/services.js';
import { splitMessage } from '../../src/adapters/chat/split-message.js';
import { ReplayClock } from '../../src/adapters/clock/clocks.js';
import { CHANNELS } from '../../src/domain/chat/channels.js';
import { settingsSchema } from '../../src/domain/settings/settings.js';
import { createChatNotifier } from '../../src/wiring/notifier.js';
import { startChatServer } from '../support/feishu.js';
import { decision, tca } from './notices.js';

let server;
afterEach(() => {
  vi.useRealTimers();
  server?.close();
});

async function setUp(services = CHANNELS, { chat = {}, secrets: extra = {} } = {}) {
  const clock = new ReplayClock(100_000);
  server = await startChatServer({ now: () => clock.now() });
  const settings = settingsSchema.parse({ chat: { telegramBaseUrl: server.telegramBaseUrl, ...chat } });
  const secrets = Object.assign({}, ...services.map((name) => server.secrets[name]), extra);
  const warnings = [];
  const notifier = chatNotifier({ settings, secrets, warn: (line) => warnings.push(line) }, clock);
  const send = (...texts) => {
    for (const text of texts) notifier.notify({ kind: 'text', text });
    return notifier.flush();
  };
  return { settings, secrets, notifier, warnings, send };
}

it('gives all four services the same message', async () => {
  const { settings, secrets } = await setUp();
  const notifier = await createChatNotifier({ settings, secrets });
  notifier.notify({ kind: 'verdict', decision });
  await notifier.flush();
  const [text] = server.texts('feishu');
  expect(text).toContain('Verdict #20250711-001');
  expect([...server.texts('telegram'), ...server.texts('slack')]).toEqual([text, text]);
  expect(server.texts('discord')[0].replaceAll('\\', '')).toBe(text);
  expect(server.posts.find(({ service }) => service === 'telegram')).toMatchObject({
    path: '/telegram/bot4242:hidden-telegram-token/sendMessage',
    body: { chat_id: '-1001' },
  });
});

it('signs for Feishu as its documented example does', async () => {
  const sign = 'jquNHnVOwmDRfw+vqTIrY5dooJAgi5EcRtLsQE4wfXg=';
  expect(signWebhook('100', 'demo')).toBe(sign);
  const { send } = await setUp(['feishu'], { secrets: { FEISHU_WEBHOOK_SECRET: 'demo' } });
  await send('hello');
  expect(server.posts[0].body).toEqual({
    timestamp: '100',
    sign,
    msg_type: 'text',
    content: { text: '[Tribunal PAPER] hello' },
  });
});

it('shows markup as text and pings nobody', async () => {
  const { send } = await setUp();
  await send('<at user_id="all">x</at> <!channel> <@U1> @everyone @someone [a](https://b.test) **c**');
  const sent = Object.fromEntries(server.posts.map((post) => [post.service, post]));
  expect(sent.feishu.text).not.toMatch(/<|\]\(|\*\*/);
  expect(sent.feishu.text).toContain('＜at user_id="all">');
  expect(sent.slack.text).toContain('&lt;!channel&gt; &lt;＠U1&gt; ＠everyone');
  expect(sent.slack.body.mrkdwn).toBe(false);
  expect(sent.telegram.text).not.toContain('@');
  expect(sent.telegram.body).not.toHaveProperty('parse_mode');
  expect(sent.discord.text).toContain(String.raw`＠everyone ＠someone \[a\](https://b.test) \*\*c\*\*`);
  expect(sent.discord.body.allowed_mentions).toEqual({ parse: [] });
});

describe('a refusal', () => {
  it.each([
    ['feishu', { body: { code: 19021, msg: 'sign match fail' } }, /19021 sign match fail.*FEISHU_WEBHOOK_SECRET/],
    ['feishu', { body: { code: 19001, msg: 'bad token hidden-feishu-id' } }, /19001 bad token/],
    ['feishu', { body: '<html>Sign in</html>' }, /HTTP 200.*FEISHU_WEBHOOK_URL/],
    ['telegram', { body: { ok: false, description: 'no bot4242:hidden-telegram-token' } }, /TELEGRAM_BOT_TOKEN/],
    ['slack', { body: 'no_service' }, /no_service/],
    ['slack', { status: 302, headers: { location: '/slack/other' }, body: '' }, /HTTP 302/],
    ['discord', { status: 404, body: 'Cannot POST /discord/api/webhooks/1/hidden-discord-token' }, /HTTP 404/],
  ])('by %s is reported once, without the secret, and the next message still goes (%#)', async (name, reply, said) => {
    const { send, warnings } = await setUp([name]);
    server.script(name, reply);
    await send('one', 'two');
    expect(warnings).toEqual([expect.stringMatching(said)]);
    expect(warnings[0]).not.toContain('hidden');
    expect(server.texts(name).map((text) => text.slice(-3))).toEqual(['one', 'two']);
  });

  it.each([
    ['feishu', { body: { code: 11232, msg: 'frequency limited' } }, 500],
    ['feishu', { body: { code: 11233, msg: 'frequency limited' } }, 500],
    ['feishu', { status: 400, body: { code: 11232, msg: 'frequency limited' } }, 500],
    ['telegram', { status: 429, body: { ok: false, parameters: { retry_after: 7 } } }, 7000],
    ['slack', { status: 429, headers: { 'retry-after': '3' }, body: 'rate_limited' }, 3000],
    ['discord', { status: 502, body: '' }, 500],
  ])('by %s that will pass is retried after the wait, in order', async (name, reply, waitMs) => {
    const { send, warnings } = await setUp([name]);
    server.script(name, reply);
    await send('one', 'two');
    expect(server.texts(name).map((text) => text.slice(-3))).toEqual(['one', 'one', 'two']);
    expect(server.posts[1].time - server.posts[0].time).toBe(waitMs);
    expect(warnings).toEqual([]);
  });

  it('of anything but an alert is given up after four attempts', async () => {
    const { send, warnings } = await setUp(['feishu']);
    server.script('feishu', ...Array(9).fill({ status: 503, body: 'down' }));
    await send('one');
    expect(server.posts).toHaveLength(4);
    expect(warnings).toEqual(['Feishu did not take a message: HTTP 503 down']);
  });

  it.each([
    [{ SLACK_WEBHOOK_URL: 'hidden-token' }, 'SLACK_WEBHOOK_URL must be a whole https:// address.'],
    [{ SLACK_WEBHOOK_URL: 'ftp://127.0.0.1/hidden' }, 'SLACK_WEBHOOK_URL must be a whole https:// address.'],
    [{ TELEGRAM_BOT_TOKEN: 'hidden' }, 'Telegram also needs TELEGRAM_CHAT_ID.'],
  ])('of a bad secret leaves the other channels working (%#)', async (secrets, warning) => {
    const { send, warnings } = await setUp(['feishu'], { secrets });
    await send('one');
    expect(warnings).toEqual([warning]);
    expect(server.texts()).toHaveLength(1);
  });
});

it('keeps to five messages a second and a hundred a minute on Feishu', async () => {
  const { send } = await setUp(['feishu']);
  await send(...Array.from({ length: 105 }, (_, index) => `${index}`));
  const times = server.posts.map(({ time }) => time);
  expect(server.texts().map((text) => Number(text.split(' ')[2]))).toEqual([...Array(105).keys()]);
  expect(times.slice(5).every((time, index) => time - times[index] >= 1000)).toBe(true);
  expect(times[100] - times[0]).toBe(60_000);
});

it('lets no silent channel hold up another, or a flush', async () => {
  const { notifier, warnings } = await setUp(['feishu', 'slack']);
  server.script('slack', 'hang', 'hang', 'hang');
  notifier.notify({ kind: 'text', text: 'one' });
  notifier.notify({ kind: 'text', text: 'two' });
  await vi.waitUntil(() => server.posts.length === 3);
  expect([server.texts('feishu').length, server.texts('slack').length]).toEqual([2, 1]);
  vi.useFakeTimers();
  await Promise.all([notifier.flush(), vi.advanceTimersByTimeAsync(5000)]);
  expect(warnings).toContain('Slack still has 2 undelivered after 5 s.');
});

it('leaves out the kinds that are muted, and the symbols that a window passes over', async () => {
  const { notifier, send } = await setUp(['feishu'], { chat: { mute: ['fill'] } });
  notifier.notify({ kind: 'fill', tca });
  notifier.notify({ kind: 'verdict', decision: { ...decision, action: { ...decision.action, code: 'max_debates' } } });
  await send('one');
  expect(server.texts()).toEqual(['[Tribunal PAPER] one']);
});

it('keeps a long Chinese message under Feishu’s 20 KB', async () => {
  const { send } = await setUp(['feishu']);
  await send('涨'.repeat(15_000));
  expect(Math.max(...server.posts.map(({ bytes }) => bytes))).toBeLessThan(20_000);
  expect(server.texts().join('').match(/涨/g)).toHaveLength(15_000);
});

it.each([
  ['telegram', 4096],
  ['slack', 4000],
  ['discord', 2000],
])('splits any text to fit %s, losing nothing', async (name, limit) => {
  const { secrets, settings } = await setUp();
  const channel = openChannel(name, secrets, settings);
  const run = fc.tuple(fc.constantFrom('&', '*', '😀', 'x', '\n', '\\'), fc.nat(3000));
  const fits = fc.property(fc.array(run, { maxLength: 6 }), (runs) => {
    const text = runs.map(([character, count]) => character.repeat(count)).join('');
    const parts = splitMessage(text, 'L', channel);
    expect(parts.every((part) => part.length <= limit && part.isWellFormed())).toBe(true);
    expect(parts.join('').replace(/L …|\n/g, '')).toBe(channel.escape(text).replaceAll('\n', ''));
  });
  fc.assert(fits, { seed: 7, numRuns: 40 });
});
