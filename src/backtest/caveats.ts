import { listed } from '../domain/listed.js';
import { candleEnd } from '../domain/market/candle.js';
import type { MarketHistory, Observation } from '../domain/market/history.js';
import { MIN_CANDLES } from '../domain/market/indicators.js';
import type { Settings } from '../domain/settings/settings.js';
import { DAY_MS, isoDate } from '../domain/time.js';
import { basketCaveats } from './basket-caveats.js';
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

export function dataCaveats(backtest: Backtest, histories: Histories): string[] {
  const { settings } = backtest.replay;
  const { timeframe, start, startsLate, stays } = backtest.period;
  const caveats: string[] = [];
  if (timeframe !== settings.timeframe) {
    const coarse = [...histories].filter(([, history]) => history.timeframe === timeframe).map(([symbol]) => symbol);
    const whose = coarse.length < histories.size ? ` of ${listed(coarse)}` : '';
    caveats.push(
      `The candles${whose} are ${timeframe}, coarser than the configured ${settings.timeframe}, so ${whose && 'all '}decisions were made on ${timeframe} candles at each close, not on the schedule.`,
    );
  }
  if (startsLate) {
    caveats.push(
      `The replay starts on ${isoDate(start)}, later than --from: the indicators first need ${MIN_CANDLES} candles.`,
    );
  }
  caveats.push(...basketCaveats(backtest, histories), ...gapCaveats(backtest.period, histories));

  const unfunded: string[] = [];
  for (const [symbol, { from, to }] of stays) {
    const { series } = histories.get(symbol) as MarketHistory;
    const during = ({ knownAt }: Observation): boolean => knownAt > from && knownAt <= to;
    if (settings.exchange.market === 'perpetual') {
      const funding = series.funding?.filter(during) ?? [];
      const [first, last] = [funding[0], funding.at(-1)];
      if (!first || !last) unfunded.push(symbol);
      else if (last.knownAt - first.knownAt <= to - from - 2 * DAY_MS) {
        caveats.push(
          `${symbol} has funding rates only from ${isoDate(first.knownAt)} to ${isoDate(last.knownAt)}. Where there are none, no funding was charged.`,
        );
      }
    }
    if (series.exchangeInflow?.some(during)) {
      caveats.push(
        `${symbol}'s exchange flows are revised after publication: the replay saw figures that nobody had then.`,
      );
    }
  }
  if (unfunded.length > 0) {
    caveats.push(
      `${listed(unfunded)} ${unfunded.length > 1 ? 'have' : 'has'} funding rates for none of the period, so no funding was charged.`,
    );
  }
  return caveats;
}

/** Longer than any exchange's maintenance: a halt, a relisting or a hole in the file. */
const LONG_GAP_MS = 3 * DAY_MS;

function gapCaveats({ stays }: Period, histories: Histories): string[] {
  const gaps = [...stays].flatMap(([symbol, { from, to }]) => {
    const { candles, timeframe } = histories.get(symbol) as MarketHistory;
    const found: string[] = [];
    let close = Number.POSITIVE_INFINITY;
    for (const { time } of candles) {
      if (time - close > LONG_GAP_MS && time >= from && close < to) {
        found.push(`${symbol} from ${isoDate(close)} to ${isoDate(time)}`);
      }
      close = candleEnd(time, timeframe);
    }
    return found;
  });
  if (gaps.length === 0) return [];
  return [
    `There are no candles of ${listed(gaps)}. Nothing is decided in a gap, a position is held through it, and the indicators run across it.`,
  ];
}

export function failureCaveat({ statuses, total, lastError }: Tally): string[] {
  if (statuses.failed === 0) return [];
  return [`${statuses.failed} of ${total} decisions failed and count as no hold. The last: ${lastError}`];
}

export function runCaveats({ trades, unfinished, tally }: Backtest): string[] {
  const caveats = failureCaveat(tally);
  const sold = trades.filter(({ id }) => unfinished.has(id)).map(({ symbol }) => symbol);
  if (sold.length === 1)
    caveats.push(`The last ${sold[0]} position was closed at the final close, with the usual costs.`);
  if (sold.length > 1) {
    caveats.push(`The last positions in ${listed(sold)} were closed at their final closes, with the usual costs.`);
  }
  if (trades.length > 0 && trades.length < FEW_TRADES) {
    caveats.push(`With ${trades.length} trade${trades.length === 1 ? '' : 's'}, these figures are mostly luck.`);
  }
  return caveats;
}
