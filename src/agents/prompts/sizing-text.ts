import type { Briefing } from '../../domain/debate/briefing.js';
import { leastReward } from '../../domain/risk/reward-risk.js';
import { tierFor } from '../../domain/risk/sizing-table.js';
import { isTrendTrade, stopShare } from '../../domain/risk/stops.js';
import type { Settings } from '../../domain/settings/settings.js';
import { figure } from './situation.js';

/** One line for each tier of the table, worked out with the gate's own functions. */
function tierLines(settings: Settings, { price, snapshot }: Briefing): string[] {
  const { risk } = settings;
  const { highAbove, mediumFrom } = risk.table;
  const tiers: [string, number][] = [
    [`above ${highAbove}`, 100],
    [`from ${mediumFrom}`, mediumFrom],
    [`below ${mediumFrom}`, 0],
  ];
  return tiers.map(([label, confidence]) => {
    const stop = stopShare({ confidence, regime: snapshot.regime.name, atr: snapshot.facts.atr ?? 0 }, price, risk);
    const line = `- Confidence ${label}: up to ${tierFor(confidence, risk).sizePct}% size, stop ${(100 * stop).toFixed(1)}%`;
    if (isTrendTrade(snapshot.regime.name, risk)) return `${line}.`;
    // A hair further than the gate asks, so that a judge who names this very price is not refused by rounding.
    const reward = leastReward(stop, settings) + 1e-5;
    const short = settings.exchange.market === 'perpetual' ? `, or ${figure(price * (1 - reward))} for a short` : '';
    return `${line}, least target ${figure(price * (1 + reward))}${short}.`;
  });
}

/** What each signal will do now, so that the judge does not rule for a trade that code must refuse. */
export function sizingText(settings: Settings, briefing: Briefing): string {
  const { risk, exchange } = settings;
  const { position, snapshot } = briefing;
  if (position) {
    const [close, keep] = position.side === 'long' ? ['SELL', 'BUY'] : ['BUY', 'SELL'];
    return `${close} with a confidence of ${risk.minConfidence} or more closes the ${position.side}. HOLD or ${keep} keeps it, with its stop in place. Nothing is added or reversed, so the target may be null.`;
  }
  if (snapshot.regime.name === 'UNCLEAR')
    return 'There is no position, and nothing is opened while the regime is UNCLEAR.';
  const sell = exchange.market === 'spot' ? 'SELL does nothing on spot' : 'SELL a short on the perpetual';
  const adaptive = risk.profile === 'adaptive';
  const terms = isTrendTrade(snapshot.regime.name, risk)
    ? `and may leave the target null. No profit is taken: the stop follows ${risk.trailAtr} ATR behind the best close until it ends the trade`
    : `and a target price with a reward/risk of ${risk.minRewardRisk} after costs, counted up to ${risk.maxRewardStops} stops. Profit is taken at the target`;
  return [
    `There is no position. BUY opens a long; ${sell}. An entry needs a confidence of ${risk.minConfidence} ${terms}. Code sets the stop${adaptive ? ` and risks at most ${risk.riskPerTradePct}% of equity` : ''}.`,
    ...tierLines(settings, briefing),
  ].join('\n');
}
