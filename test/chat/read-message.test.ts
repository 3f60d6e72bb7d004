import { expect, it } from 'vitest';
import { readMessage } from '../../src/domain/chat/read-message.js';

const id = '20250711-001';

it.each([
  [`#${id} BUY 70 Flows turned positive.`, 'BUY', 70, 'Flows turned positive.'],
  [`${id} sell 55%`, 'SELL', 55, ''],
  [`#${id}: Hold, confidence: 0.85 - wait\nfor the close`, 'HOLD', 85, 'wait\nfor the close'],
  [`#${id}\nLONG\n100\n-3% dip was bought`, 'BUY', 100, '-3% dip was bought'],
  [`#${id} BUY 70. Strong.`, 'BUY', 70, 'Strong.'],
  [`#${id} HOLD 0`, 'HOLD', 0, ''],
  [`#${id} 买入 70 资金流入，趋势向上。`, 'BUY', 70, '资金流入，趋势向上。'],
  ['＃２０２５０７１１－００１　看空，置信度：６５％，量能不足！', 'SELL', 65, '量能不足！'],
  [`#${id}观望60分`, 'HOLD', 60, ''],
  [`#${id} {"recommendation":"buy","confidence":64,"reasoning":"Skew."}`, 'BUY', 64, 'Skew.'],
])('reads the report %j', (text, recommendation, confidence, reasoning) => {
  expect(readMessage(text)).toEqual({ kind: 'report', id, recommendation, confidence, reasoning });
});

it.each([
  'BUY',
  'BUY because it is cheap',
  'do not BUY 70',
  '不买入 70',
  'BUY or SELL 70',
  'BUY|SELL|HOLD 0-100 your reasons',
  'BUY 150',
  'BUY 1',
  'BUY -70',
  'BUY 61000',
  'BUY 61,000 is support',
  'BUY 61.000',
  'BUY 60-70',
  'BUY 60 ~ 70',
  'BUY 60% to 70%',
  'BUY 7 / 10',
  'BUY 7 out of 10',
  'BUY 0.5 BTC',
  'BUY 4h trend is up',
  '买入 50日均线之上',
  'buyers 70',
  '{"recommendation":"BUY","confidence":-5}',
  '{"recommendation":"maybe","confidence":50}',
])('guesses no vote from %j', (text) => {
  expect(readMessage(`#${id} ${text}`)).toEqual({ kind: 'unclear', about: 'report', id });
});

it.each([
  [`approve #${id}`, 'approved'],
  [`/Approve ${id}.`, 'approved'],
  [`#${id} approve`, 'approved'],
  [`批准＃${id}`, 'approved'],
  [`refuse #${id}`, 'refused'],
  [`reject #${id} too large`, 'refused'],
  [`#${id} 不同意`, 'refused'],
])('reads %j as %s', (text, answer) => {
  expect(readMessage(text)).toEqual({ kind: 'approval', id, answer });
});

it.each(['approve', '批准', `approve #${id} if it dips`, `approve #${id}?`, `approve #${id} #20250711-002`])(
  'takes no approval from %j',
  (text) => expect(readMessage(text)).toMatchObject({ kind: 'unclear', about: 'approval' }),
);

it.each([
  ['/status', 'status', ''],
  ['status', 'status', ''],
  ['/PAUSE', 'pause', ''],
  ['／恢复', 'resume', ''],
  ['/平仓全部', 'close', '全部'],
  ['/close eth', 'close', 'eth'],
  ['/debate BTC/USDT 突破了吗？', 'debate', 'BTC/USDT 突破了吗？'],
])('reads the command %j', (text, name, rest) => {
  expect(readMessage(text)).toEqual({ kind: 'command', name, rest });
});

it.each(['close', 'close all', 'pause', '平仓', '/closed', '/sell everything', '/'])('runs nothing for %j', (text) => {
  expect(readMessage(text)).toEqual({ kind: 'unclear', about: 'command' });
});

it.each([
  '',
  'close call yesterday',
  'should we close?',
  `I would not approve #${id}`,
  '同意你的看法',
  'approve of it',
])('leaves the chatter %j alone', (text) => expect(readMessage(text)).toEqual({ kind: 'chatter' }));
