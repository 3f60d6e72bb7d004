import { timeframeMs } from '../domain/market/candle.js';
import { HOUR_MS } from '../domain/time.js';
import { onRules } from './contenders.js';
import { type BacktestPlan, prepareBacktest } from './run-backtest.js';

/**
 * How many runs a model's replay is likely to make between its windows. That depends on the positions and on the
 * judge, so they are counted in a free replay on `rules`, whose judge here asks for a review after every candle.
 */
export async function countExtraRuns({ settings, histories, bounds = {} }: BacktestPlan): Promise<number> {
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
  const { total, triggers } = (await rehearsal.run()).tally;
  return total - (triggers.get('schedule') ?? 0);
}
