import { DAY_MS, HOUR_MS } from '../time.js';
import { countWhile } from './count-while.js';
import type { FactName, Facts } from './facts.js';
import type { FeedSeries, Observation, SeriesName } from './history.js';
import { round } from './window-facts.js';

export interface FeedFacts {
  facts: Facts;
  knownAt: Facts;
}

/** A fact's value when the observation at `index` is the newest. NaN if the series cannot tell. */
type Measure = (list: Observation[], index: number) => number;

interface Source {
  series: SeriesName | 'exchangeNetflow';
  /** With nothing newer for this long, the series gives no fact. */
  lifeMs: number;
  measures: [FactName, Measure, rounded: (value: number) => number][];
}

const DAILY_LIFE_MS = 3 * DAY_MS;

/** The newest observation known at a time, or -1. */
function indexAt(list: Observation[], at: number): number {
  return countWhile(list, ({ knownAt }) => knownAt <= at) - 1;
}

function decimals(count: number): (value: number) => number {
  const scale = 10 ** count;
  return (value) => round(value, scale);
}

/** Four significant digits of an amount: more would be noise, and cost prompt bytes. */
function amount(value: number): number {
  let step = 1;
  while (Math.abs(value) >= step * 10_000 && step < 1e21) step *= 10;
  return Math.round(value / step) * step + 0;
}

const latest: Measure = (list, index) => list[index]?.value ?? Number.NaN;

/** Half an hour's slack, because funding is stamped a few milliseconds after the hour, or on it. */
function indexDaysBefore(list: Observation[], index: number, days: number): number {
  return indexAt(list, (list[index] as Observation).knownAt - days * DAY_MS + HOUR_MS / 2);
}

/** Of at least five observations, so that a series which has just begun is not passed off as a week. */
const weekMean: Measure = (list, index) => {
  const first = indexDaysBefore(list, index, 7) + 1;
  const spanMs = (list[index] as Observation).knownAt - (list[first] as Observation).knownAt;
  if (index - first < 4 || spanMs < 5 * DAY_MS) return Number.NaN;
  let sum = 0;
  for (let i = first; i <= index; i++) sum += latest(list, i);
  return sum / (index - first + 1);
};

/** Of daily rows. A missing day would pass for a day without flows. */
const weekSum: Measure = (list, index) =>
  index - indexDaysBefore(list, index, 7) === 7 ? weekMean(list, index) * 7 : Number.NaN;

/** The measure as it stood `days` earlier, or at most two days before that where rows are missing. */
function earlier(measure: Measure, days: number): Measure {
  return (list, index) => {
    const then = indexDaysBefore(list, index, days);
    const ageMs = (list[index] as Observation).knownAt - (list[then]?.knownAt ?? Number.NaN);
    return ageMs <= (days + 2) * DAY_MS ? measure(list, then) : Number.NaN;
  };
}

function change(days: number): Measure {
  const before = earlier(latest, days);
  return (list, index) => latest(list, index) - before(list, index);
}

function changePct(measure: Measure, days: number): Measure {
  const before = earlier(measure, days);
  return (list, index) => (measure(list, index) / before(list, index) - 1) * 100;
}

const daily = (series: Source['series'], ...measures: Source['measures']): Source => ({
  series,
  lifeMs: DAILY_LIFE_MS,
  measures,
});

const SOURCES: Source[] = [
  daily('exchangeNetflow', ['exchange_netflow_usd', latest, amount], ['exchange_netflow_7d_usd', weekSum, amount]),
  daily('exchangeSupply', ['exchange_supply_change_30d_pct', changePct(latest, 30), decimals(2)]),
  daily(
    'stablecoins',
    ['stablecoin_supply_usd', latest, amount],
    ['stablecoin_change_30d_pct', changePct(latest, 30), decimals(2)],
  ),
  daily(
    'openInterest',
    ['open_interest_usd', latest, amount],
    ['open_interest_change_7d_pct', changePct(latest, 7), decimals(2)],
  ),
  daily('fearGreed', ['fear_greed', latest, decimals(0)], ['fear_greed_change_7d', change(7), decimals(0)]),
  daily('mvrv', ['mvrv', latest, decimals(3)]),
  daily(
    'activeAddresses',
    ['active_addresses', latest, decimals(0)],
    ['active_addresses_change_30d_pct', changePct(weekMean, 30), decimals(2)],
  ),
  daily('transactions', ['transactions_change_30d_pct', changePct(weekMean, 30), decimals(2)]),
  daily('hashRate', ['hash_rate_change_30d_pct', changePct(weekMean, 30), decimals(2)]),
  daily('dominance', ['btc_dominance_pct', latest, decimals(2)], ['btc_dominance_change_30d', change(30), decimals(2)]),
  {
    series: 'funding',
    lifeMs: DAY_MS,
    measures: [
      ['funding_rate_pct', (list, index) => latest(list, index) * 100, decimals(4)],
      ['funding_7d_mean_pct', (list, index) => weekMean(list, index) * 100, decimals(4)],
    ],
  },
  {
    series: 'takerBuyShare',
    lifeMs: 6 * HOUR_MS,
    measures: [['volume_delta_pct', (list, index) => (2 * latest(list, index) - 1) * 100, decimals(2)]],
  },
];

function netflow({ exchangeInflow = [], exchangeOutflow = [] }: FeedSeries): Observation[] {
  const net: Observation[] = [];
  for (const { knownAt, value } of exchangeInflow) {
    const outflow = exchangeOutflow[indexAt(exchangeOutflow, knownAt)];
    if (outflow?.knownAt === knownAt) net.push({ knownAt, value: value - outflow.value });
  }
  return net;
}

/** One series' facts, which hold from `from` until just before `until`. */
interface Part extends FeedFacts {
  from: number;
  until: number;
}

function partAt({ lifeMs, measures }: Source, list: Observation[], at: number): Part {
  const index = indexAt(list, at);
  const known = index < 0 ? Number.NEGATIVE_INFINITY : (list[index] as Observation).knownAt;
  const next = list[index + 1]?.knownAt ?? Number.POSITIVE_INFINITY;
  if (at >= known + lifeMs) return { facts: {}, knownAt: {}, from: known + lifeMs, until: next };
  const part: Part = { facts: {}, knownAt: {}, from: known, until: Math.min(next, known + lifeMs) };
  for (const [name, measure, rounded] of measures) {
    const value = rounded(measure(list, index));
    if (!Number.isFinite(value)) continue;
    part.facts[name] = value;
    part.knownAt[name] = known;
  }
  return part;
}

/**
 * The facts that the series gave at a time, in any order of asking. A series is measured again only when it has
 * moved on, and the answer is the same object for as long as nothing has.
 */
export function feedFactReader(series: FeedSeries): (at: number) => FeedFacts {
  const lists = { ...series, exchangeNetflow: netflow(series) };
  const states = SOURCES.flatMap((source) => {
    const list = lists[source.series];
    return list?.length ? [{ source, list, part: { facts: {}, knownAt: {}, from: 0, until: 0 } as Part }] : [];
  });
  let current: FeedFacts = { facts: {}, knownAt: {} };
  return (at) => {
    let moved = false;
    for (const state of states) {
      if (at >= state.part.from && at < state.part.until) continue;
      state.part = partAt(state.source, state.list, at);
      moved = true;
    }
    if (!moved) return current;
    current = { facts: {}, knownAt: {} };
    for (const { part } of states) {
      Object.assign(current.facts, part.facts);
      Object.assign(current.knownAt, part.knownAt);
    }
    return current;
  };
}
