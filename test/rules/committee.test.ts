import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { simulatedMarket } from '../../src/adapters/replay/simulated-market.js';
import { analyse } from '../../src/agents/rules/analysts.js';
import { rulesCommittee, rulesVerdict } from '../../src/agents/rules/committee.js';
import { judge } from '../../src/agents/rules/judge.js';
import { revise } from '../../src/agents/rules/revision.js';
import { parseSettings } from '../../src/config/parse-settings.js';
import { consensusOf } from '../../src/domain/debate/consensus.js';
import { checkFacts } from '../../src/domain/debate/fact-check.js';
import { analysisSchema, verdictSchema } from '../../src/domain/debate/replies.js';
import { ADVOCATES, ANALYSTS } from '../../src/domain/debate/roles.js';
import { FACTS } from '../../src/domain/market/facts.js';
import { detectRegime } from '../../src/domain/market/regime.js';
import { learnFrom, lessonsFor } from '../../src/domain/scoring/lessons.js';
import { runBacktest } from '../support/backtests.js';

const spot = parseSettings({});
const perpetual = parseSettings({ exchange: { market: 'perpetual' } });
const table = parseSettings({ risk: { profile: 'table' } });
const ABSENT = { absent: 'no data', failed: false };

const levels = { close: 100, atr: 1, volatility_ratio: 1, bb_lower: 96, bb_upper: 104, ema20: 99, ema50: 97 };
const BREAKOUT = {
  ...levels,
  high_20d: 101,
  low_20d: 89,
  sma_50d: 90,
  adx: 30,
  plus_di: 30,
  minus_di: 10,
  rsi: 65,
  support: 88,
  resistance: 101,
};
const BREAKDOWN = {
  ...BREAKOUT,
  sma_50d: 110,
  ema20: 101,
  ema50: 103,
  plus_di: 10,
  minus_di: 30,
  rsi: 35,
  support: 99,
  low_20d: 99,
  high_20d: 111,
  resistance: 112,
};
const RANGE_BOTTOM = { ...BREAKOUT, adx: 15, bb_lower: 99.5, bb_upper: 106, resistance: 108 };
const LONG = { side: 'long', quantity: '1', entryPrice: 95, stop: 92, target: 110, openedAt: 0, reason: 'trend' };

function briefingOf(facts, overrides = {}) {
  const snapshot = { facts, regime: detectRegime(facts, spot.regime), headlines: [], missing: {}, knownAt: {} };
  return {
    id: '1',
    symbol: 'BTC/USDT',
    asOf: 0,
    price: facts.close ?? 0,
    snapshot,
    position: null,
    lessons: [],
    ...overrides,
  };
}

const report = (recommendation, confidence = 80) => ({
  recommendation,
  confidence,
  reasoning: 'x',
  metadata: {},
  passages: [],
  speaker: 'm',
});

function hearingOf(reports = {}, overrides = {}) {
  const analyses = Object.fromEntries(ANALYSTS.map((role) => [role, reports[role] ?? ABSENT]));
  return { analyses, guests: [], consensus: consensusOf(Object.values(analyses)), debate: null, ...overrides };
}

describe('the analysts', () => {
  it.each([
    ['technical', BREAKOUT, 'BUY', '+11.1% from the 50-day average of 90'],
    ['technical', BREAKDOWN, 'SELL', 'puts sellers ahead'],
    ['technical', { rsi: 82 }, 'SELL', 'RSI 82 is overbought'],
    ['onchain', { exchange_netflow_7d_usd: -2.5e8, stablecoin_change_30d_pct: 4 }, 'BUY', '$250M left exchanges'],
    ['sentiment', { fear_greed: 90, funding_7d_mean_pct: 0.05 }, 'SELL', 'longs are crowded'],
    ['sentiment', { fear_greed: 50 }, 'HOLD', 'Fear & Greed is 50'],
    ['fundamental', { mvrv: 0.85 }, 'BUY', 'MVRV is 0.85'],
    ['risk', { ...BREAKOUT, volatility_ratio: 2 }, 'HOLD', 'stops are easily swept'],
  ])('%s reads its facts and cites them (%#)', (role, facts, recommendation, words) => {
    expect(analyse(spot, role, briefingOf(facts))).toMatchObject({
      recommendation,
      reasoning: expect.stringContaining(words),
      speaker: 'rules',
    });
  });

  it('are absent without data of their own', () => {
    const absent = ANALYSTS.filter((role) => 'absent' in analyse(spot, role, briefingOf(BREAKOUT)));
    expect(absent).toEqual(['onchain', 'sentiment', 'fundamental']);
  });

  it('write a tiny price without an exponent', () => {
    expect(analyse(spot, 'technical', briefingOf({ support: 1.172e-7, resistance: 0.05 })).reasoning).toBe(
      'Support is at 0.0000001172 and resistance at 0.05000.',
    );
  });

  it('name the RSI signal and the stop level', () => {
    expect(analyse(spot, 'technical', briefingOf({ rsi: 25 })).metadata.rsi_signal).toBe('oversold');
    expect(analyse(spot, 'risk', briefingOf({ ...BREAKOUT, atr: 2 })).metadata.stop_loss_level).toBe(90);
  });

  it('revise a weak call that the room opposes, and defend a strong one', () => {
    const room = { onchain: report('SELL'), risk: report('SELL') };
    const after = (score) =>
      revise('en', 'technical', hearingOf({ ...room, technical: { ...report('BUY'), metadata: { score } } }).analyses);
    expect(after(0.3)).toMatchObject({
      recommendation: 'HOLD',
      reasoning: expect.stringContaining('I revise BUY to HOLD'),
    });
    expect(after(0.9)).toMatchObject({ recommendation: 'BUY', reasoning: expect.stringContaining('I keep my BUY') });
  });
});

describe('the judge', () => {
  it.each([
    ['buys a breakout, aiming four stops away', spot, BREAKOUT, null, 'BUY', 120],
    ['goes by closes, and not by a wick', spot, { ...BREAKOUT, resistance: 110 }, null, 'BUY', 120],
    ['leaves a bounce far below the high', spot, { ...BREAKOUT, high_20d: 110 }, null, 'HOLD', null],
    ['leaves a range', spot, RANGE_BOTTOM, null, 'HOLD', null],
    ['on the table, buys the bottom of a range, aiming at resistance', table, RANGE_BOTTOM, null, 'BUY', 108],
    ['on the table, leaves a narrow range', table, { ...RANGE_BOTTOM, resistance: 103 }, null, 'HOLD', null],
    ['on the table, leaves a bounce far below a wick', table, { ...BREAKOUT, resistance: 110 }, null, 'HOLD', null],
    ['stays out of a downtrend on spot', spot, BREAKDOWN, null, 'HOLD', null],
    ['shorts a breakdown on a perpetual', perpetual, BREAKDOWN, null, 'SELL', 80],
    ['keeps a long above the trend line', spot, BREAKOUT, LONG, 'HOLD', null],
    ['sells a long below it', spot, BREAKDOWN, LONG, 'SELL', null],
    ['buys back a short above it', perpetual, BREAKOUT, { ...LONG, side: 'short' }, 'BUY', null],
  ])('%s', (_title, settings, facts, position, signal, target) => {
    const briefing = briefingOf(facts, { position });
    expect(rulesVerdict(settings, briefing)).toMatchObject({ signal, target });
    expect(judge(settings, briefing, hearingOf())).toMatchObject({ signal, target });
  });

  it.each([
    ['analysts', hearingOf({ technical: report('SELL') })],
    ['a guest', hearingOf({}, { guests: [report('SELL')] })],
    ['the debate', hearingOf({}, { debate: { summary: { netSentiment: -40, text: '' } } })],
  ])('lets %s veto an entry', (_who, hearing) => {
    expect(judge(spot, briefingOf(BREAKOUT), hearing)).toMatchObject({
      signal: 'HOLD',
      reason: expect.stringContaining('leans against'),
    });
  });

  it('ends a trade that the committee has turned firmly against', () => {
    const hearing = hearingOf({ technical: report('SELL'), sentiment: report('SELL') });
    expect(judge(spot, briefingOf(BREAKOUT, { position: LONG }), hearing).signal).toBe('SELL');
  });

  it('lets a losing streak lower its confidence, and never its side', () => {
    const loss = { regime: 'TRENDING', side: 'long', exitReason: 'stop', r: -1, exitTime: 0 };
    const lessons = lessonsFor(Array(30).fill(loss).reduce(learnFrom, []), 'TRENDING', 1);
    const [fresh, burnt] = [[], lessons].map((each) => rulesVerdict(spot, briefingOf(BREAKOUT, { lessons: each })));
    expect(burnt.signal).toBe('BUY');
    expect(burnt.confidence).toBeLessThan(fresh.confidence);
    expect(burnt.steps.lesson_match).toContain('30 of 30');
  });
});

it.each(['en', 'zh'])('gives valid replies in %s whichever facts are missing', async (language) => {
  const names = Object.values(FACTS).flatMap(Object.keys);
  const value = fc.oneof(
    fc.constant(0),
    fc.integer({ min: -1e6, max: 1e6 }).map((n) => n / 1000),
  );
  const facts = fc.record(Object.fromEntries(names.map((name) => [name, value])), { requiredKeys: [] });
  const settings = { ...perpetual, language };
  await fc.assert(
    fc.asyncProperty(facts, fc.constantFrom(null, LONG), async (known, position) => {
      const briefing = briefingOf(known, { position, price: 100 });
      const reports = Object.fromEntries(
        ANALYSTS.map((role) => [role, analysisSchema.parse(analyse(settings, role, briefing))]),
      );
      const pleas = await Promise.all(ADVOCATES.map((side) => rulesCommittee(settings).argue(side, briefing, reports)));
      const verdict = verdictSchema.parse(rulesVerdict(settings, briefing));
      expect(pleas.map((plea) => plea.arguments.length)).toEqual([3, 3]);
      expect(JSON.stringify([reports, pleas, verdict])).not.toMatch(/undefined|NaN|Infinity/);
      expect(/\p{Script=Han}/u.test(verdict.reason)).toBe(language === 'zh');
    }),
    { seed: 1, numRuns: 200 },
  );
});

it.each([false, true])('argues three true and distinct points a side, with price levels (feeds: %s)', async (feeds) => {
  const phases = [0.8, -1, 0].map((driftPct) => ({ days: 35, driftPct }));
  const settings = { debate: { revision: feeds } };
  const { decisions } = await runBacktest(simulatedMarket({ seed: 8, phases, feeds }), { settings });
  const debated = decisions.filter(({ verdict }) => verdict);
  expect(debated.length).toBeGreaterThan(150);
  for (const { bull, bear, briefing, verdict } of debated) {
    for (const side of [bull, bear]) {
      expect(checkFacts(side, briefing.snapshot.facts).arguments.map(({ verified }) => verified)).toEqual([
        true,
        true,
        true,
      ]);
      const claims = side.arguments.map(({ claim }) => claim);
      expect(new Set(claims).size).toBe(3);
      expect(claims.join()).toContain(`support at ${Math.round(briefing.snapshot.facts.support)}`);
    }
    expect(rulesVerdict(parseSettings(settings), briefing)).toEqual(verdict);
  }
});
