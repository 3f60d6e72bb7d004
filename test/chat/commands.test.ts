import { expect, it } from 'vitest';
import { ExchangeError } from '../../src/domain/errors.js';
import { readAccount } from '../../src/steps/trading/account-item.js';
import { ANALYST, GUESTS, OWNER, OWNERS, openGroup } from './group.js';

const open = (options = {}) => openGroup({ members: OWNERS }, options);
const account = (group) => readAccount(group.context.store);
const lastPost = async (group) => (await group.posted()).at(-1);

it('debates once for a message that is delivered twice, then shows and closes the position', async () => {
  const group = await open();
  for (const _ of [1, 2]) await group.say(OWNER, '/debate btc Is the breakout real?', { id: 'om_1' });
  const decisions = await Promise.all(group.runs);
  expect(decisions).toMatchObject([{ briefing: { question: 'Is the breakout real?' }, action: { kind: 'enter' } }]);

  await group.say(OWNER, '/status');
  expect(await lastPost(group)).toMatch(
    new RegExp(`Entries: allowed.*BTC/USDT #20240331-001\nPosition: long ${decisions[0].action.quantity} BTC`, 's'),
  );

  for (const text of ['close', '/close', '/close ETH', '/close BTC at 70000']) await group.say(OWNER, text);
  expect(Object.keys((await account(group)).positions)).toEqual(['BTC/USDT']);
  await group.say(OWNER, '/平仓 btcusdt');
  expect(await account(group)).toMatchObject({ paused: false });
  expect((await account(group)).positions).toEqual({});
  expect(await lastPost(group)).toMatch(/^Owner: BTC\/USDT closed at [\d,.]+\.$/);
});

it('pauses entries and resumes them, and a delayed resume does not undo a later pause', async () => {
  const group = await open();
  await group.say(OWNER, '/pause');
  await group.say(OWNER, '/resume', { at: group.context.clock.now() - 15_000 });
  expect((await group.run()).action.code).toBe('paused');
  await group.say(OWNER, '/resume');
  expect((await group.run()).action.kind).toBe('enter');
});

it('pauses when it closes everything', async () => {
  const group = await open();
  await group.run();
  await group.say(OWNER, '/close all');
  const { paused, positions } = await account(group);
  expect({ paused, positions }).toEqual({ paused: true, positions: {} });
  expect(await lastPost(group)).toContain('paused until /resume');
});

it.each([
  ['/debate', [{ symbol: 'BTC/USDT', execute: false }]],
  ['/debate ETH --execute', [{ symbol: 'ETH/USDT', execute: true }]],
  ['/辩论 eth/usdt —execute 为什么？', [{ symbol: 'ETH/USDT', execute: true, question: '为什么？' }]],
  ['/debate BTC should I --execute', [{ symbol: 'BTC/USDT', execute: false, question: 'should I --execute' }]],
  ['/debate doge --execute', []],
])('turns %j into its trigger', async (text, expected) => {
  const triggers = [];
  const host = { debate: async (trigger) => triggers.push(trigger) };
  const group = await open({ settings: { symbols: ['BTC/USDT', 'ETH/USDT'] }, host });
  await group.say(OWNER, text, { id: 'om_1' });
  expect(triggers).toEqual(expected.map((trigger) => ({ ...trigger, kind: 'manual', key: 'feishu-om_1' })));
});

it('takes no command from a member without the right', async () => {
  const group = await openGroup({ members: GUESTS });
  for (const text of ['/pause', '/close all', '/debate', '/status']) await group.say(ANALYST, text);
  expect([(await account(group)).paused, group.runs]).toEqual([false, []]);
  expect(await group.posted()).toEqual(Array(4).fill(expect.stringContaining('you lack "command"')));
});

it.each([
  [() => Promise.reject(new ExchangeError('binance is down.')), 'Owner: that failed. binance is down.'],
  [() => Promise.reject(new Error('arn:internal')), 'Owner: that failed. See the log.'],
  [
    async () => ({ results: [{ symbol: 'BTC/USDT', error: 'Not filled.' }] }),
    'Owner: ⚠ BTC/USDT is NOT closed. Not filled.',
  ],
  [async () => undefined, 'Owner: the close was requested. Check it with /status.'],
])('never reports a close that did not happen (%#)', async (close, reply) => {
  const group = await open({ host: { close } });
  expect(await group.say(OWNER, '/close BTC')).toBe(200);
  expect(await group.posted()).toEqual([reply]);
});

it('stops answering a member who never stops, and still obeys a command', async () => {
  const group = await open();
  for (let count = 0; count < 20; count++) await group.say(OWNER, '/what');
  expect(await group.posted()).toHaveLength(12);
  await group.say(OWNER, '/pause');
  expect(await lastPost(group)).toContain('entries are paused');
});

it('answers in Chinese, and never repeats markup from a message', async () => {
  const group = await open({ settings: { language: 'zh' } });
  await group.say(OWNER, '/辩论 BTC <at user_id="all">x</at>');
  await Promise.all(group.runs);
  const posts = await group.posted();
  expect(posts).toContain('[Tribunal 模拟盘] Owner：BTC/USDT 的辩论即将开始。');
  expect(posts.join()).toContain('问题：＜at user_id="all">x＜/at>');
  expect(posts.join()).not.toContain('<');
});
