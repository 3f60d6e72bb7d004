import { timeframeMs } from '../domain/market/candle.js';
import type { Decision } from '../domain/records/decision.js';
import { HOUR_MS } from '../domain/time.js';
import { onRules } from './contenders.js';
import { type BacktestPlan, prepareBacktest } from './run-backtest.js';

export interface Runs {
  atWindows: number;
  /** For price moves and reviews. */
  between: number;
}

/**
 * How many runs of a replay are likely to ask a model. That depends on the positions and on the judge, so they are
 * counted in a free replay on `rules`, whose judge here asks for a review after every candle.
 */
export async function likelyRuns({ settings, histories, bounds = {} }: BacktestPlan): Promise<Runs> {
  const hours = timeframeMs(settings.timeframe) / HOUR_MS;
  const rehearsal = prepareBacktest({
    settings: onRules(settings),
    histories,
    bounds,
    recast: (committee) => ({
      ...committee,
      judge: async (briefing, hearing) => ({ ...(await committee.judge(briefing, hearing)), next_review_hours: hours }),
    }),
  });
  const runs = { atWindows: 0, between: 0 };
  let flat = { asOf: 0, count: 0 };
  await rehearsal.run({
    onDecision({ trigger, asOf, briefing }: Decision) {
      // `rules` debates every symbol. A model debates only so many without a position, and only those ask for reviews.
      if (!briefing?.position && trigger !== 'price_spike') {
        flat = { asOf, count: asOf === flat.asOf ? flat.count + 1 : 1 };
        if (flat.count > settings.schedule.maxDebates) return;
      }
      runs[trigger === 'schedule' ? 'atWindows' : 'between']++;
    },
  });
  return runs;
}
