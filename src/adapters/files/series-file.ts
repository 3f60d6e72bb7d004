import { dailyKnownAt, fearGreedKnownAt } from '../../domain/market/availability.js';
import { COIN_METRICS } from '../../domain/market/coin-metrics.js';
import type { FeedSeries, Observation, SeriesName } from '../../domain/market/history.js';
import { HOUR_MS } from '../../domain/time.js';
import type { FileOptions } from './file-options.js';
import { numberReader } from './number-reader.js';
import { symbolCheck } from './symbol-check.js';
import { findColumn, RowError, readTable } from './table.js';
import { timeReader } from './time-reader.js';

interface SeriesFile {
  /** Each series' column names, the documented one first. */
  columns: Partial<Record<SeriesName, string[]>>;
  range: [least: number, most: number];
  /** `stepMs` is the shortest time between two rows. */
  knownAt(time: number, stepMs: number): number;
}

const UNBOUNDED: SeriesFile['range'] = [0, Number.POSITIVE_INFINITY];

/** A row of a finer series may describe the period that starts at its stamp, so it is known one step later. */
function afterItsPeriod(time: number, stepMs: number): number {
  return stepMs < 20 * HOUR_MS ? time + stepMs : dailyKnownAt(time);
}

/** By file name, without the extension. */
export const SERIES_FILES: Record<string, SeriesFile> = {
  funding: {
    columns: { funding: ['funding_rate', 'last_funding_rate', 'rate', 'funding', 'value'] },
    range: [-0.1, 0.1],
    knownAt: (time) => time,
  },
  fear_greed: {
    columns: { fearGreed: ['value', 'fear_greed', 'fng_value', 'fng'] },
    range: [0, 100],
    knownAt: fearGreedKnownAt,
  },
  onchain: {
    columns: Object.fromEntries(Object.entries(COIN_METRICS).map(([series, metric]) => [series, [metric]])),
    range: UNBOUNDED,
    knownAt: afterItsPeriod,
  },
  open_interest: {
    columns: { openInterest: ['open_interest_usd', 'sum_open_interest_value', 'open_interest_value', 'value'] },
    range: UNBOUNDED,
    knownAt: afterItsPeriod,
  },
  dominance: {
    columns: { dominance: ['btc_dominance', 'dominance', 'value'] },
    range: [1, 100],
    knownAt: afterItsPeriod,
  },
  stablecoins: {
    columns: { stablecoins: ['supply_usd', 'supply', 'value'] },
    range: UNBOUNDED,
    knownAt: afterItsPeriod,
  },
};

/** `rows` hold their stamps at first. Of two with one stamp, the later in the file is the revision. */
function observations(rows: Observation[], spec: SeriesFile): Observation[] {
  const list = rows.sort((a, b) => a.knownAt - b.knownAt).filter((row, i) => row.knownAt !== rows.at(i + 1)?.knownAt);
  let stepMs = ((list.at(-1)?.knownAt ?? 0) - (list[0]?.knownAt ?? 0)) / (list.length - 1);
  // One stray row must not make a daily series look hourly, and so known a day early.
  if (stepMs < 20 * HOUR_MS) {
    for (let i = 1; i < list.length; i++) {
      stepMs = Math.min(stepMs, (list[i] as Observation).knownAt - (list[i - 1] as Observation).knownAt);
    }
  }
  for (const row of list) row.knownAt = spec.knownAt(row.knownAt, stepMs);
  return list;
}

export async function readSeries(file: string, spec: SeriesFile, options: FileOptions): Promise<FeedSeries> {
  const wanted = Object.entries(spec.columns).map(([series, names]) => ({
    series,
    label: names[0],
    patterns: names.map(
      (name) => new RegExp(`^${name.replaceAll('_', '')}(usd|pct)?$|^${name.replace(/_|usd$/g, '')}$`, 'i'),
    ),
  }));
  const table = readTable(file, {
    isHeader: (names) => names.length > 1 && wanted.some(({ patterns }) => findColumn(names, patterns) >= 0),
    expected: `a header with a time column and ${wanted.map(({ label }) => label).join(' or ')}`,
  });
  const found = wanted
    .map((entry) => ({ ...entry, column: findColumn(table.names, entry.patterns), values: [] as Observation[] }))
    .filter(({ column }) => column >= 0);
  const times = timeReader(table, options);
  const isFraction = 'funding' in spec.columns;
  const numberIn = numberReader(
    table,
    found.map(({ column }) => column),
    options,
    isFraction ? -2 : 0,
  );
  const [least, most] = spec.range;
  const checkSymbol = symbolCheck(table);
  table.each((row) => {
    checkSymbol(row);
    let time: number | undefined;
    for (const { column, values, label } of found) {
      let value = numberIn(row, column);
      if (value === undefined) continue;
      if (isFraction && table.header[column]?.includes('%') && !row[column]?.includes('%')) value /= 100;
      if (value < least || value > most) {
        const range = Number.isFinite(most) ? `between ${least} and ${most}` : `at least ${least}`;
        throw new RowError(`${label} is ${value}, but must be ${range}. Correct or delete the row.`);
      }
      time ??= times.read(row);
      values.push({ knownAt: time, value });
    }
  });
  return Object.fromEntries(found.map(({ series, values }) => [series, observations(values, spec)]));
}
