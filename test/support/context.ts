import { simulatedMarket } from '../../src/adapters/replay/simulated-market.js';
import { parseSettings } from '../../src/config/parse-settings.js';
import { JUDGE_STEPS } from '../../src/domain/debate/replies.js';
import { DAY_MS } from '../../src/domain/time.js';
import { createReplay } from '../../src/wiring/replay.js';

/** A calm, steady rise: TRENDING up at `TREND_TIME`, with ten more days after it. */
export const trendingMarket = () =>
  simulatedMarket({ seed: 1, volatilityPct: 1, phases: [{ days: 100, driftPct: 0.8 }], feeds: true });
export const TREND_TIME = Date.UTC(2024, 0, 1) + 90 * DAY_MS;

/** A whole Context in memory, on paper, with the settings as given. `notices` holds what the notifier was told. */
export function testContext({
  settings: input = {},
  history = trendingMarket(),
  start = TREND_TIME,
  ...overrides
} = {}) {
  const settings = parseSettings(input);
  const histories = new Map(settings.symbols.map((symbol) => [symbol, history]));
  const notices = [];
  const notifier = { notify: (notice) => notices.push(notice), flush: async () => {} };
  return {
    ...createReplay({ settings, histories, start, store: overrides.store }),
    settings,
    notifier,
    notices,
    ...overrides,
  };
}

/** By default BUY at 72, with a target 12% above the price. */
export function verdictOf(briefing, overrides = {}) {
  return {
    steps: Object.fromEntries(JUDGE_STEPS.map((step) => [step, 'scripted'])),
    signal: 'BUY',
    confidence: 72,
    target: briefing.price * 1.12,
    reason: 'scripted',
    risk_level: 'MEDIUM',
    next_review_hours: 4,
    speaker: 'test',
    ...overrides,
  };
}

export function withJudge(context, overrides = {}) {
  return { ...context, committee: { ...context.committee, judge: async (briefing) => verdictOf(briefing, overrides) } };
}
