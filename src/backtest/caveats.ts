import { MIN_CANDLES } from '../domain/market/indicators.js';
import type { Settings } from '../domain/settings/settings.js';
import { DAY_MS, isoDate } from '../domain/time.js';
import { knowledgeEnd } from './model-figures.js';
import type { Histories, Period } from './period.js';
import type { Backtest } from './run-backtest.js';
import type { Tally } from './tally.js';

const FEW_TRADES = 30;

export function cutoffCaveat(settings: Settings, { start, end }: Period): string[] {
  const known = knowledgeEnd(settings);
  if (known === null || (known !== 'unknown' && known <= start)) return [];
  if (known === 'unknown') {
    return [
      "The model's training cutoff is not set, so it may remember any of this period and the figures may flatter it. Set llm.trainingCutoff.",
    ];
  }
  const part = known >= end ? 'The whole period lies' : 'Part of the period lies';
  return [
    `${part} before the model's training cutoff of ${isoDate(known - 1)}. It may remember what happened, so those figures may flatter it.`,
  ];
}

export function dataCaveats(
  settings: Settings,
  histories: Histories,
  { timeframe, start, end, startsLate }: Period,
): string[] {
  const caveats: string[] = [];
  if (timeframe !== settings.timeframe) {
    caveats.push(
      `The candles are ${timeframe}, coarser than the configured ${settings.timeframe}, so decisions were made on ${timeframe} candles at each close, not on the schedule.`,
    );
  }
  if (startsLate) {
    caveats.push(
      `The replay starts on ${isoDate(start)}, later than --from: the indicators first need ${MIN_CANDLES} candles.`,
    );
  }
  for (const [symbol, { series }] of histories) {
    const funding = series.funding?.filter(({ knownAt }) => knownAt > start && knownAt <= end) ?? [];
    const [first] = funding;
    const last = funding.at(-1);
    if (
      settings.exchange.market === 'perpetual' &&
      !(first && last && last.knownAt - first.knownAt > end - start - 2 * DAY_MS)
    ) {
      const covered =
        first && last ? `only from ${isoDate(first.knownAt)} to ${isoDate(last.knownAt)}` : 'for none of the period';
      caveats.push(`${symbol} has funding rates ${covered}. Where there are none, no funding was charged.`);
    }
    if (series.exchangeInflow?.some(({ knownAt }) => knownAt > start && knownAt <= end)) {
      caveats.push(
        `${symbol}'s exchange flows are revised after publication: the replay saw figures that nobody had then.`,
      );
    }
  }
  return caveats;
}

export function failureCaveat({ statuses, total, lastError }: Tally): string[] {
  if (statuses.failed === 0) return [];
  return [`${statuses.failed} of ${total} decisions failed and count as no hold. The last: ${lastError}`];
}

export function runCaveats({ trades, unfinished, tally }: Backtest): string[] {
  const caveats = failureCaveat(tally);
  for (const { id, symbol } of trades) {
    if (unfinished.has(id))
      caveats.push(`The last ${symbol} position was closed at the final close, with the usual costs.`);
  }
  if (trades.length > 0 && trades.length < FEW_TRADES) {
    caveats.push(`With ${trades.length} trade${trades.length === 1 ? '' : 's'}, these figures are mostly luck.`);
  }
  return caveats;
}
