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

interface Fact {
  name: FactName;
  measure: Measure;
  rounded(value: number): number;
}

interface Source {
  series: SeriesName | 'exchangeNetflow';
  /** With nothing newer for this long, the series gives no fact. */
  lifeMs: number;
  facts: Fact[];
}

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
  const then = (list[index] as Observation).knownAt - days * DAY_MS + HOUR_MS / 2;
  let found = index;
  while (found >= 0 && (list[found] as Observation).knownAt > then) found--;
  return found;
}

/** Of at least five observations, so that a series which has just begun is not passed off as a week. */
function weekMeanOf(measure: Measure): Measure {
  return (list, index) => {
    const first = indexDaysBefore(list, index, 7) + 1;
    const spanMs = (list[index] as Observation).knownAt - (list[first] as Observation).knownAt;
    if (index - first < 4 || spanMs < 5 * DAY_MS) return Number.NaN;
    let sum = 0;
    for (let i = first; i <= index; i++) sum += measure(list, i);
    return sum / (index - first + 1);
  };
}

const weekMean = weekMeanOf(latest);

const FUNDING_HOURS = 8;

/**
 * The hours that a funding rate was charged for, from the time since the one before. Venues settle every 1, 2, 4 or 8
 * hours, and change that when a market runs hot. A longer gap is missing rows.
 */
function fundingHours(list: Observation[], index: number): number {
  const gapMs = (list[index] as Observation).knownAt - (list[index - 1]?.knownAt ?? Number.NaN);
  return Math.min(Math.round(gapMs / HOUR_MS) || FUNDING_HOURS, FUNDING_HOURS);
}

/** Funding in percent for 8 hours, so that one threshold suits every symbol. A mean is weighted by time. */
function fundingPct(rate: Measure, hours: Measure): Measure {
  return (list, index) => rate(list, index) * (FUNDING_HOURS / hours(list, index)) * 100;
}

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

type FactRow = [FactName, Measure, Fact['rounded']];

function source(series: Source['series'], lifeMs: number, ...rows: FactRow[]): Source {
  return { series, lifeMs, facts: rows.map(([name, measure, rounded]) => ({ name, measure, rounded })) };
}

const daily = (series: Source['series'], ...rows: FactRow[]): Source => source(series, 3 * DAY_MS, ...rows);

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
  source(
    'funding',
    DAY_MS,
    ['funding_rate_pct', fundingPct(latest, fundingHours), decimals(4)],
    ['funding_7d_mean_pct', fundingPct(weekMean, weekMeanOf(fundingHours)), decimals(4)],
  ),
  source('takerBuyShare', 6 * HOUR_MS, [
    'volume_delta_pct',
    (list, index) => (2 * latest(list, index) - 1) * 100,
    decimals(2),
  ]),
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
interface Part {
  source: Source;
  list: Observation[];
  from: number;
  until: number;
  /** In the order of the source's measures. NaN where there is no fact. */
  values: number[];
}

/** Returns whether the part still gives the same facts, whatever their values. */
function moveTo(part: Part, at: number): boolean {
  const { source, list, values } = part;
  const index = indexAt(list, at);
  const known = index < 0 ? Number.NEGATIVE_INFINITY : (list[index] as Observation).knownAt;
  const next = list[index + 1]?.knownAt ?? Number.POSITIVE_INFINITY;
  const staleAt = known + source.lifeMs;
  part.from = at < staleAt ? known : staleAt;
  part.until = at < staleAt ? Math.min(next, staleAt) : next;
  let sameFacts = true;
  for (let i = 0; i < values.length; i++) {
    const { measure, rounded } = source.facts[i] as Fact;
    const value = at < staleAt ? rounded(measure(list, index)) : Number.NaN;
    if (Number.isFinite(value) !== Number.isFinite(values[i])) sameFacts = false;
    values[i] = value;
  }
  return sameFacts;
}

function write({ source, values, from }: Part, { facts, knownAt }: FeedFacts): void {
  for (let i = 0; i < values.length; i++) {
    const value = values[i] as number;
    if (!Number.isFinite(value)) continue;
    const { name } = source.facts[i] as Fact;
    facts[name] = value;
    knownAt[name] = from;
  }
}

/**
 * The facts that the series gave at a time, in any order of asking. A series is measured again only when it has
 * moved on, and the answer is the same object for as long as nothing has.
 */
export function feedFactReader(series: FeedSeries): (at: number) => FeedFacts {
  const lists = { ...series, exchangeNetflow: netflow(series) };
  const parts = SOURCES.flatMap((source): Part[] => {
    const list = lists[source.series];
    return list?.length ? [{ source, list, from: 0, until: 0, values: source.facts.map(() => Number.NaN) }] : [];
  });
  let current: FeedFacts = { facts: {}, knownAt: {} };
  return (at) => {
    const moved = parts.filter(({ from, until }) => at < from || at >= until);
    if (moved.length === 0) return current;
    let sameFacts = true;
    for (const part of moved) sameFacts = moveTo(part, at) && sameFacts;
    if (sameFacts) {
      // Copying an object of a known shape is many times quicker than building one key by key.
      current = { facts: { ...current.facts }, knownAt: { ...current.knownAt } };
      for (const part of moved) write(part, current);
    } else {
      current = { facts: {}, knownAt: {} };
      for (const part of parts) write(part, current);
    }
    return current;
  };
}
