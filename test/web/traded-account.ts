import { simulatedMarket } from '../../src/adapters/replay/simulated-market.js';
import { DAY_MS } from '../../src/domain/time.js';
import { windowsBetween } from '../../src/domain/triggers/schedule.js';
import { parseTrigger } from '../../src/steps/cycle/admit.js';
import { runDirect } from '../../src/steps/cycle/direct-runner.js';
import { testContext } from '../support/context.js';

const WARM_UP_DAYS = 60;
const SWINGS = [
  { days: 22, driftPct: 0.7 },
  { days: 14, driftPct: -0.6 },
  { days: 12, driftPct: 0 },
];

/** A paper account that has kept to its schedule for some days on a simulated market: four decisions a day. */
export async function tradedAccount(days, { seed = 7, headlines = [], ...options } = {}) {
  const phases = Array.from({ length: Math.ceil(days / 48) + 1 }, () => SWINGS).flat();
  const history = {
    ...simulatedMarket({
      seed,
      volatilityPct: 1.8,
      feeds: true,
      phases: [{ days: WARM_UP_DAYS, driftPct: 0 }, ...phases],
    }),
    headlines,
  };
  const start = history.candles[0].time + WARM_UP_DAYS * DAY_MS;
  const context = testContext({ history, start, ...options });
  const { symbols, schedule } = context.settings;
  const decisions = [];
  for (const time of windowsBetween(schedule, start, start + days * DAY_MS)) {
    context.clock.time = time;
    for (const symbol of symbols) decisions.push(await runDirect(context, parseTrigger({ kind: 'schedule', symbol })));
  }
  return { context, decisions, markets: new Map(symbols.map((symbol) => [symbol, history])) };
}
