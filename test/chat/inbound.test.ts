import { afterEach, expect, it, vi } from 'vitest';
import { decrypt, openFeishuEvent } from '../../src/adapters/chat/feishu-event.js';
import { parseSettings } from '../../src/config/parse-settings.js';
import { readAccount } from '../../src/steps/trading/account-item.js';
import { createFeishuHandler, listenForFeishu } from '../../src/wiring/chat-inbound.js';
import { CHAT_ID, ENCRYPT_KEY, messageEvent, sealEvent } from '../support/feishu.js';
import { GUESTS, OWNER, OWNERS, openGroup } from './group.js';

afterEach(() => vi.useRealTimers());

async function setUp(secrets = { FEISHU_ENCRYPT_KEY: ENCRYPT_KEY }, { core = {}, host = {} } = {}) {
  const { context } = await openGroup({ members: OWNERS });
  const handle = createFeishuHandler({ core: { ...context, ...core }, secrets, host, log: () => {} });
  const event = (text, more = {}) => messageEvent({ from: OWNER, text, at: context.clock.now(), ...more });
  return { handle, event, context, paused: async () => (await readAccount(context.store)).paused };
}

it('decrypts the example in Feishu’s documentation', () => {
  expect(decrypt('P37w+VZImNgPEO1RBhJ6RtKl7n6zymIbEG1pReEzghk=', 'test key')).toBe('hello world');
});

it('answers Feishu’s unsigned check of the address only when it is encrypted with the key', async () => {
  const { handle } = await setUp();
  const check = { type: 'url_verification', challenge: 'abc', token: 't' };
  const unsigned = (seal) => handle({ headers: {}, body: sealEvent(check, seal).body });
  expect(await unsigned({})).toMatchObject({ status: 200, body: '{"challenge":"abc"}' });
  expect(await unsigned({ encrypt: false })).toMatchObject({ status: 401, body: '{}' });
  expect(await unsigned({ key: 'another key' })).toMatchObject({ status: 401, body: '{}' });
});

it.each([{}, { FEISHU_ENCRYPT_KEY: '' }])('accepts nothing with no key (%j)', async (secrets) => {
  const { handle, event, paused } = await setUp(secrets);
  for (const seal of [{}, { key: '' }, { key: 'undefined' }, { key: '', encrypt: false }]) {
    expect((await handle(sealEvent(event('/pause'), seal))).status).toBe(401);
  }
  expect(await paused()).toBe(false);
});

it('is off unless configured', async () => {
  const { handle, event } = await setUp(undefined, { core: { settings: parseSettings({}) } });
  expect((await handle(sealEvent(event('/pause')))).status).toBe(404);
});

it('refuses an unsigned or altered event, rubbish and a wrong token, and takes the real one', async () => {
  const { handle, event, paused } = await setUp({ FEISHU_ENCRYPT_KEY: ENCRYPT_KEY, FEISHU_VERIFICATION_TOKEN: 't' });
  const { headers, body } = sealEvent(event('/pause'));
  for (const request of [
    { headers: {}, body },
    { headers: { ...headers, 'x-lark-request-timestamp': '1' }, body },
    { headers, body: sealEvent(event('/pause')).body },
    ...['', 'null', '{"encrypt":""}', '['.repeat(100_000)].map((text) => ({ headers, body: Buffer.from(text) })),
    sealEvent(event('/pause', { token: 'other' })),
  ]) {
    expect((await handle(request)).status).toBe(401);
  }
  expect(await paused()).toBe(false);
  expect((await handle({ headers, body })).status).toBe(200);
  expect(await paused()).toBe(true);
});

it('reads rich text without its mentions and pictures', () => {
  const rows = [
    [
      { tag: 'at', user_id: '@_user_1' },
      { tag: 'text', text: ' #20250711-001 ' },
      { tag: 'text', text: 'BUY 70' },
    ],
    [{ tag: 'img', image_key: 'k' }],
    [{ tag: 'a', href: 'https://a.test', text: 'the chart' }],
  ];
  const request = sealEvent(messageEvent({ from: OWNER, text: '', at: 1, post: { title: '', content: rows } }));
  expect(openFeishuEvent(request, ENCRYPT_KEY, undefined).message.text.trim()).toBe(
    '#20250711-001 BUY 70\n\nthe chart',
  );
});

it('answers within 3 s while a slow close goes on', async () => {
  let finish;
  const close = vi.fn(() => new Promise((resolve) => (finish = resolve)));
  const { handle, event } = await setUp(undefined, { host: { close } });
  vi.useFakeTimers();
  const request = sealEvent(event('/close all'));
  const [answer] = await Promise.all([handle(request), vi.advanceTimersByTimeAsync(2500)]);
  expect([answer.status, (await handle(request)).status]).toEqual([200, 200]);
  vi.useRealTimers();
  finish();
  await answer.finished;
  expect(close).toHaveBeenCalledOnce();
});

it('asks for another delivery when the store is down', async () => {
  const { handle, event, context, paused } = await setUp();
  vi.spyOn(context.store, 'put').mockRejectedValueOnce(new Error('down'));
  const request = sealEvent(event('/pause'));
  expect([(await handle(request)).status, await paused()]).toEqual([503, false]);
  expect([(await handle(request)).status, await paused()]).toEqual([200, true]);
});

it('listens on loopback, for POST alone, and refuses a large body', async () => {
  const { url, post } = await openGroup({ members: OWNERS });
  expect(new URL(url).hostname).toBe('127.0.0.1');
  expect((await fetch(url)).status).toBe(405);
  expect(await post({ body: 'x'.repeat(270_000) })).toBe(413);
});

it('says why it cannot listen', async () => {
  const { context, secrets, url } = await openGroup({ members: OWNERS });
  const settings = parseSettings({
    chat: { feishu: { chatId: CHAT_ID, members: OWNERS, port: Number(new URL(url).port) } },
  });
  const listen = (given) =>
    listenForFeishu({ core: { ...context, settings }, secrets: given, host: {}, log: () => {} });
  await expect(listen({})).rejects.toThrow('needs FEISHU_ENCRYPT_KEY');
  await expect(listen({ FEISHU_ENCRYPT_KEY: 'k' })).rejects.toThrow('needs FEISHU_WEBHOOK_URL');
  await expect(listen(secrets)).rejects.toThrow(/EADDRINUSE.*chat\.feishu\.port/);
});

it.each([
  [{ feishu: { chatId: CHAT_ID, members: GUESTS, approval: true } }, 'needs a member with "approve"'],
  [{ feishu: { chatId: CHAT_ID, members: [...OWNERS, ...OWNERS] } }, 'the same id twice'],
  [{ feishu: { chatId: 'Traders', members: OWNERS } }, 'starts with oc_'],
  [{ feishu: { chatId: CHAT_ID, members: GUESTS }, mute: ['started'] }, 'asks for the reports'],
  [{ mute: ['alert'] }, 'chat.mute'],
])('refuses settings that could not work (%#)', (chat, message) => {
  expect(() => parseSettings({ chat })).toThrow(message);
});
