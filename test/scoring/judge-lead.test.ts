import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';
import { expect, test } from 'vitest';
import { parseSettings } from '../../src/config/parse-settings.js';
import { countLead, leadOver, NO_LEAD } from '../../src/domain/scoring/judge-lead.js';
import { at } from './scored-account.js';

const settings = parseSettings({});
const call = (buys) => ({ signal: buys ? 'BUY' : 'HOLD', confidence: 60 });
const count = (totals, hours, judge, vote, movePct) =>
  countLead(
    totals,
    { time: at(hours), position: null, calls: { judge: call(judge), vote: call(vote), rules: call(vote) } },
    movePct,
    settings,
  );

/**
 * Half a year of calls that overlap as real ones do: one every 4 hours, each scored over 24, by callers who keep their
 * opinion for days, on five symbols that move as one. A judge with `skill` peeks that often.
 */
function findingOf(random, skill) {
  const steps = Array.from({ length: 1100 }, () => random() - 0.5);
  let [judge, vote, totals] = [false, false, NO_LEAD];
  for (let index = 0; index + 6 < steps.length; index++) {
    if (random() < 0.1) judge = !judge;
    if (random() < 0.1) vote = !vote;
    const move = steps.slice(index, index + 6).reduce((a, b) => a + b);
    totals = count(totals, 4 * index, random() < skill ? move > 0 : judge, vote, move);
  }
  return leadOver('vote', Array(5).fill(totals)).finding;
}

function shareOf(findings, skill, markets) {
  const generator = xoroshiro128plus(1);
  const all = Array.from({ length: markets }, () => findingOf(() => uniformFloat64(generator), skill));
  return all.filter((finding) => findings.includes(finding)).length / markets;
}

test('without skill, a lead or a lag is claimed in about 5% of markets or fewer', () => {
  expect(shareOf(['ahead', 'behind'], 0, 400)).toBeLessThan(0.07);
});

test('a planted edge is found', () => {
  expect(shareOf(['ahead'], 0.4, 50)).toBeGreaterThan(0.8);
});

test('nine weeks, each 100 bps ahead, give the figures of the formula', () => {
  const totals = Array.from({ length: 9 }).reduce((sum, _, week) => count(sum, 168 * week, true, false, 1), NO_LEAD);
  expect(leadOver('vote', [totals])).toMatchObject({
    periods: 9,
    leadBps: 100,
    luckBps: expect.closeTo((1.96 * 300) / 9),
    finding: 'ahead',
  });
});

test('twenty years fit in at most 64 periods, beside a young symbol, and lose no call', () => {
  const old = Array.from({ length: 1040 }).reduce((sum, _, week) => count(sum, 168 * week, true, false, 1), NO_LEAD);
  expect(old.periods.length).toBeLessThanOrEqual(64);
  expect(leadOver('vote', [old, count(NO_LEAD, 0, true, false, 1)])).toMatchObject({
    calls: 1041,
    leadBps: 100,
    periods: old.periods.length,
  });
});
