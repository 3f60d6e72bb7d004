import { describe, expect, it } from 'vitest';
import { readAccount } from '../../src/steps/trading/account-item.js';
import { ANALYST, BOT, GUESTS, OWNER, OWNERS, openGroup } from './group.js';

const ID = '20240331-001';
const votes = (decision) =>
  decision.guests.map((guest) => `${guest.speaker} ${guest.recommendation} ${guest.confidence}`);

describe('the wait for guests', () => {
  it('ends when all have answered, and the judge hears them', async () => {
    const group = await openGroup({ members: GUESTS });
    group.at(2, () => group.say(BOT, `#${ID} 卖出 55 资金费率过高`));
    group.at(4, () => group.say(ANALYST, `#${ID} BUY 70 Flows turned.`));
    const decision = await group.run();
    expect(decision).toMatchObject({ id: ID, status: 'decided', action: { kind: 'enter' } });
    expect(votes(decision)).toEqual(['Analyst BUY 70', 'Bot SELL 55']);
    expect(group.heard[0].hearing.guests.map(({ reasoning }) => reasoning)).toEqual(['Flows turned.', '资金费率过高']);
    expect(group.minutes()).toBeLessThan(5);
    expect((await group.posted()).map((text) => text.split('\n')[0])).toEqual([
      `Debate #${ID} · BTC/USDT`,
      `Bot: SELL 55 recorded for #${ID}.`,
      `Analyst: BUY 70 recorded for #${ID}.`,
      `Entry filled #${ID} · BTC/USDT`,
      `Verdict #${ID} · BTC/USDT`,
    ]);
  });

  it('goes on after 25 minutes with some answers, on a fresh price', async () => {
    const group = await openGroup({ members: GUESTS });
    const moved = 1.02 * (await group.context.market.quote('BTC/USDT')).ask;
    group.at(3, () => group.say(ANALYST, `#${ID} HOLD 50`));
    group.at(20, () => group.context.market.showPrice('BTC/USDT', moved));
    const decision = await group.run();
    expect(votes(decision)).toEqual(['Analyst HOLD 50']);
    expect(group.minutes()).toBe(25);
    expect(group.heard[0].briefing.price).toBeCloseTo(moved);
    expect(Number(decision.action.price) / moved).toBeCloseTo(1, 2);
  });

  it('goes on with none, and does not count an answer that comes late', async () => {
    const group = await openGroup({ members: GUESTS });
    group.at(25, () => group.say(ANALYST, `#${ID} SELL 99`));
    const decision = await group.run();
    expect(decision).toMatchObject({ status: 'decided', guests: [], action: { kind: 'enter' } });
    expect(group.minutes()).toBe(25);
    expect(await group.posted()).toContain(`Analyst: too late: #${ID} is closed, and this was not counted.`);
  });

  it('counts a repeated delivery once, and a guest’s newest answer', async () => {
    const group = await openGroup({ members: GUESTS });
    const first = { id: 'om_first', at: group.context.clock.now() };
    group.at(1, () => Promise.all([1, 2, 3].map(() => group.say(ANALYST, `#${ID} BUY 70`, first))));
    group.at(2, () => group.say(ANALYST, `#${ID} SELL 60`));
    group.at(3, () => group.say(ANALYST, `#${ID} BUY 70`, first));
    group.at(4, () => group.say(ANALYST, `#${ID} HOLD 10`, { at: first.at + 1000 }));
    expect(votes(await group.run())).toEqual(['Analyst SELL 60']);
    expect((await group.posted()).filter((text) => text.startsWith('Analyst'))).toEqual([
      `Analyst: BUY 70 recorded for #${ID}.`,
      `Analyst: SELL 60 recorded for #${ID}.`,
      `Analyst: not counted: another answer to #${ID} stands.`,
    ]);
  });

  it('hears no forged event, unlisted sender, other group or old message', async () => {
    const group = await openGroup({ members: GUESTS });
    const text = `#${ID} SELL 99`;
    const statuses = [];
    group.at(10, async () =>
      statuses.push(
        await group.say(ANALYST, text, {}, { key: 'another key' }),
        await group.say(ANALYST, text, {}, { signWith: 'another key' }),
        await group.say(ANALYST, text, {}, { encrypt: false }),
        await group.say('ou_stranger', text),
        await group.say(ANALYST, text, { chatId: 'oc_other' }),
        await group.say(ANALYST, text, { at: group.context.clock.now() - 6 * 60_000 }),
      ),
    );
    expect((await group.run()).guests).toEqual([]);
    expect(statuses).toEqual([401, 401, 401, 200, 200, 200]);
    expect((await group.posted()).filter((post) => /Analyst: (?!your own view)/.test(post))).toEqual([]);
    expect(group.log).toEqual([
      expect.stringContaining('not signed and encrypted'),
      expect.stringMatching(/ou_stranger in oc_traders.*sender/),
      expect.stringMatching(/ou_analyst in oc_other.*chat/),
      expect.stringContaining('6 minutes'),
    ]);
  });

  it('hints at an unreadable answer, cuts a long one, and takes none without the right or for another batch', async () => {
    const group = await openGroup({ members: [...GUESTS, ...OWNERS] });
    group.at(1, async () => {
      await group.say(ANALYST, `#${ID} probably up`);
      await group.say(ANALYST, '#20240331-002 BUY 70');
      await group.say(OWNER, `#${ID} BUY 70`);
      await group.say(BOT, `#${ID} BUY 70 ${'涨'.repeat(30_000)}`);
    });
    const { guests } = await group.run();
    expect(guests.map(({ speaker, reasoning }) => [speaker, reasoning.length])).toEqual([['Bot', 2000]]);
    expect((await group.posted()).slice(1, 5)).toEqual([
      expect.stringContaining(`not counted. Write:\n#${ID} BUY|SELL|HOLD 0-100`),
      expect.stringContaining('#20240331-002 is not waiting'),
      expect.stringContaining('you lack "report"'),
      expect.stringContaining('cut to 2000 characters'),
    ]);
  });
});

describe('approval', () => {
  const open = () => openGroup({ members: [...OWNERS, { id: BOT, name: 'Bot', can: ['command'] }], approval: true });
  const positions = async (group) => Object.keys((await readAccount(group.context.store)).positions);

  it('is asked for once, and the entry follows it', async () => {
    const group = await open();
    group.at(9, async () => {
      expect(await positions(group)).toEqual([]);
      await group.say(OWNER, `approve #${ID}`);
    });
    expect((await group.run()).action.kind).toBe('enter');
    expect(await positions(group)).toEqual(['BTC/USDT']);
    expect((await group.posted()).filter((text) => text.startsWith('Approval needed'))).toHaveLength(1);
  });

  it.each([
    ['silence', 10, []],
    ['a refusal', 1, [[OWNER, `拒绝 #${ID}`]]],
    [
      'a refusal on the heels of an approval',
      1,
      [
        [OWNER, `approve #${ID}`],
        [OWNER, `refuse #${ID}`],
      ],
    ],
    [
      'an approval on the heels of a refusal',
      1,
      [
        [OWNER, `refuse #${ID}`],
        [OWNER, `approve #${ID}`],
      ],
    ],
    ['an approval without the right', 10, [[BOT, `approve #${ID}`]]],
    [
      'an approval that names no batch, or another',
      10,
      [
        [OWNER, 'approve'],
        [OWNER, 'approve #20240331-002'],
      ],
    ],
  ])('is not given by %s', async (_, minutes, messages) => {
    const group = await open();
    for (const [from, text] of messages) group.at(1, () => group.say(from, text));
    expect((await group.run()).action).toMatchObject({ kind: 'hold', code: 'not_approved' });
    expect(group.minutes()).toBe(minutes);
    expect(await positions(group)).toEqual([]);
  });

  it('cannot be given in advance or after the deadline', async () => {
    const group = await open();
    await group.say(OWNER, `approve #${ID}`);
    group.at(10, () => group.say(OWNER, `approve #${ID}`));
    expect((await group.run()).action.code).toBe('not_approved');
    expect((await group.posted()).filter((text) => text.startsWith('Owner'))).toEqual([
      expect.stringContaining('is not waiting'),
      expect.stringContaining('too late'),
    ]);
  });

  it('does not carry an entry past a price that has run away', async () => {
    const group = await open();
    const { ask } = await group.context.market.quote('BTC/USDT');
    group.at(2, () => group.context.market.showPrice('BTC/USDT', 1.03 * ask));
    group.at(3, () => group.say(OWNER, `approve #${ID}`));
    expect((await group.run()).action).toMatchObject({ kind: 'hold', code: 'price_moved' });
  });
});

it('keeps both waits away from an exit', async () => {
  const group = await openGroup({ members: [...GUESTS, ...OWNERS], approval: true });
  group.at(34, () => group.say(OWNER, `approve #${ID}`));
  expect((await group.run()).action.kind).toBe('enter');
  const before = group.minutes();
  group.verdict.signal = 'SELL';
  expect((await group.run()).action.kind).toBe('exit');
  expect(group.minutes()).toBe(before);
});
