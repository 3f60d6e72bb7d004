import { listed } from '../domain/listed.js';
import type { Settings } from '../domain/settings/settings.js';
import { showsSpikes } from './lookout.js';
import type { Histories } from './period.js';

/** What a live run with these settings would act on, and the replay could not. */
export function notReplayed(settings: Settings, histories: Histories): string[] {
  const { priceDeviation, priceSpike, reviewDue, majorNews, signal } = settings.triggers;
  const coarse = [...histories].filter(([, { timeframe }]) => !showsSpikes(timeframe, settings));
  const whose = coarse.length < histories.size ? ` of ${listed(coarse.map(([symbol]) => symbol))}` : '';
  const lengths = new Set([...histories.values()].map(({ timeframe }) => timeframe));
  lengths.delete('1m');
  const waiting = [priceDeviation.enabled && 'deviations', reviewDue.enabled && 'reviews'].filter(
    (kind) => kind !== false,
  );
  return [
    priceSpike.enabled &&
      coarse.length > 0 &&
      `price spikes${whose}, which need candles of ${priceSpike.withinMinutes} minutes or less`,
    waiting.length > 0 &&
      lengths.size > 0 &&
      `${listed(waiting)} inside a ${[...lengths].join(' or ')} candle, which are seen only at its close`,
    majorNews.enabled && 'runs started by news',
    signal.enabled && 'outside signals',
    'guests and approvals',
  ].filter((line) => line !== false);
}
