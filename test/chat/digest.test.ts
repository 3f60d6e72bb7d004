import { expect, it } from 'vitest';
import { ReplayClock } from '../../src/adapters/clock/clocks.js';
import { MemoryStore } from '../../src/adapters/memory/memory-store.js';
import { parseSettings } from '../../src/config/parse-settings.js';
import { NEW_ACCOUNT } from '../../src/domain/account/account.js';
import { decisionKey } from '../../src/domain/records/decision.js';
import { ACCOUNT, ACCOUNT_KEY, PREDICTIONS, TRADES } from '../../src/ports/collections.js';
import { sendDigestIfDue } from '../../src/steps/chat/digest.js';
import { trade } from './notices.js';

function setUp(time, input = {}) {
  const texts = [];
  const notifier = { notify: ({ text }) => texts.push(text) };
  return {
    settings: parseSettings(input),
    store: new MemoryStore(),
    clock: new ReplayClock(Date.parse(time)),
    notifier,
    texts,
  };
}

it('reports the zone’s previous day, with a trade that was opened long before', async () => {
  const core = setUp('2025-07-12T09:00+08:00');
  for (const [id, time, status, signal] of [
    ['20250710-004', '2025-07-10T23:59+08:00', 'decided', 'SELL'],
    ['20250710-005', '2025-07-11T00:00+08:00', 'decided', 'BUY'],
    ['20250711-001', '2025-07-11T08:00+08:00', 'failed', null],
    ['20250711-002', '2025-07-11T12:00+08:00', 'skipped', 'HOLD'],
    ['20250711-003', '2025-07-12T00:00+08:00', 'decided', 'SELL'],
  ]) {
    await core.store.set(PREDICTIONS, decisionKey(id), { time: Date.parse(time), status, signal, costUsd: '0.011' });
  }
  await core.store.set(TRADES, decisionKey('20250301-001'), {
    ...trade,
    exitTime: Date.parse('2025-07-11T20:00+08:00'),
  });
  await core.store.set(TRADES, decisionKey('20250701-001'), {
    ...trade,
    exitTime: Date.parse('2025-07-02T20:00+08:00'),
  });
  await core.store.set(ACCOUNT, ACCOUNT_KEY, { ...NEW_ACCOUNT, realised: '-200', paused: true });
  await sendDigestIfDue(core);
  expect(core.texts).toEqual([
    `Daily digest 2025-07-11
Decisions: 3 (BUY 1, failed 1, skipped 1)
Model spend: $0.0330
Trades closed: 1, -99.14 USDT
• BTC/USDT -99.14 · Stopped out

Equity: 9,800.00 USDT
Total P&L: -200.00 USDT
Drawdown: 2.0%
Entries: paused
Next window: 2025-07-12 12:00 (Asia/Shanghai)
Position: none`,
  ]);
});

it('goes out once a day at the zone’s hour, across a clock change and with two monitors', async () => {
  const core = setUp('2025-03-08T00:00-05:00', { schedule: { timezone: 'America/New_York' } });
  const times = [];
  core.notifier.notify = () => times.push(new Date(core.clock.now()).toISOString());
  for (let hour = 0; hour < 70; hour++, await core.clock.sleep(3_600_000)) {
    await Promise.all([sendDigestIfDue(core), sendDigestIfDue(core)]);
  }
  expect(times).toEqual(['2025-03-08T14:00:00.000Z', '2025-03-09T13:00:00.000Z', '2025-03-10T13:00:00.000Z']);
});

it('can be turned off', async () => {
  const core = setUp('2025-07-12T12:00+08:00', { chat: { digest: false } });
  await sendDigestIfDue(core);
  expect(core.texts).toEqual([]);
});
