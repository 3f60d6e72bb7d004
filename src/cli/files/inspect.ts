import { isBasket, readBasket } from '../../adapters/files/basket-folder.js';
import type { FileOptions } from '../../adapters/files/file-options.js';
import { type MarketFiles, readMarketFiles } from '../../adapters/files/market-folder.js';
import type { Candle } from '../../domain/market/candle.js';
import { isoTime } from '../../domain/time.js';
import type { CommonOptions } from '../options.js';
import { plain, printResult } from '../output.js';
import { tableLines } from '../table.js';

const GAPS_LISTED = 10;

interface Span {
  rows: number;
  firstKnownAt: string;
  lastKnownAt: string;
}

interface Inspection {
  candles: number;
  timeframe: string | null;
  first: Omit<Candle, 'time'> & { time: string };
  last: Inspection['first'];
  gaps: number;
  missingCandles: number;
  longestGaps: { from: string; to: string; missing: number }[];
  repeats: number;
  conflicts: number;
  series: Record<string, Span>;
  notes: string[];
}

function spans({ series, headlines }: MarketFiles): Record<string, Span> {
  const lists = Object.entries({ ...series, news: headlines.map(({ time }) => ({ knownAt: time })) });
  const result: Record<string, Span> = {};
  for (const [name, list] of lists) {
    const [first, last] = [list[0], list.at(-1)];
    if (!first || !last) continue;
    result[name] = { rows: list.length, firstKnownAt: isoTime(first.knownAt), lastKnownAt: isoTime(last.knownAt) };
  }
  return result;
}

function inspectionOf(market: MarketFiles): Inspection {
  const { candles, timeframe, gaps, repeats, conflicts, notes } = market;
  const dated = (candle: Candle): Inspection['first'] => ({ ...candle, time: isoTime(candle.time) });
  return {
    candles: candles.length,
    timeframe,
    first: dated(candles[0] as Candle),
    last: dated(candles.at(-1) as Candle),
    gaps: gaps.length,
    missingCandles: gaps.reduce((sum, gap) => sum + gap.missing, 0),
    longestGaps: gaps
      .toSorted((a, b) => b.missing - a.missing)
      .slice(0, GAPS_LISTED)
      .map(({ from, to, missing }) => ({ from: isoTime(from), to: isoTime(to), missing })),
    repeats,
    conflicts,
    series: spans(market),
    notes,
  };
}

function describe({ candles, timeframe, first, last, longestGaps, series, notes }: Inspection): string {
  const short = (time: string): string => time.replace('T', ' ').replace(/(:00)?\.\d+Z/, '');
  const candle = ({ time, open, high, low, close, volume }: Inspection['first']): string =>
    `${short(time)} UTC  open ${open}  high ${high}  low ${low}  close ${close}  volume ${volume}`;
  const rows = [
    ['Candles', candles],
    ['Timeframe', timeframe ?? 'unknown from one candle'],
    ['First', candle(first)],
    ['Last', candle(last)],
    ...(longestGaps.length ? [] : [['Gaps', 'none']]),
    ...longestGaps.map(({ from, to, missing }, index) => [
      index === 0 ? 'Longest gaps' : '',
      `${short(from)} to ${short(to)}  ${missing} missing`,
    ]),
    ...Object.entries(series).map(([name, span]) => [
      name,
      `${span.rows} rows, known from ${short(span.firstKnownAt)} to ${short(span.lastKnownAt)}`,
    ]),
  ];
  const lines = rows.map(([label, value]) => `${String(label).padEnd(17)}${value}`);
  return (notes.length ? [...lines, '', ...notes] : lines).join('\n');
}

function describeBasket(symbols: Record<string, Inspection>, warnings: string[]): string {
  const all = Object.entries(symbols);
  const rows = all.map(([symbol, { candles, timeframe, first, last, gaps, missingCandles }]) => [
    symbol,
    String(candles),
    timeframe ?? '',
    first.time.slice(0, 10),
    last.time.slice(0, 10),
    String(gaps),
    String(missingCandles),
  ]);
  const notes = [...all.flatMap(([symbol, { notes }]) => notes.map((note) => `${symbol}: ${note}`)), ...warnings];
  const table = tableLines(['', 'Candles', 'Timeframe', 'First', 'Last', 'Gaps', 'Missing'], rows);
  return (notes.length ? [...table, '', ...notes.map(plain)] : table).join('\n');
}

async function inspectBasket(folder: string, options: CommonOptions & FileOptions): Promise<void> {
  const { loadConfig } = await import('../../config/load-config.js');
  const { markets, warnings } = await readBasket(folder, [], (await loadConfig(options)).settings, options);
  const symbols = Object.fromEntries(
    [...markets].map(([symbol, market]) => [symbol, { path: market.path, ...inspectionOf(market) }]),
  );
  printResult(options.json, { symbols, notes: warnings }, () => describeBasket(symbols, warnings));
}

export async function inspect(path: string, options: CommonOptions & FileOptions): Promise<void> {
  if (await isBasket(path)) return inspectBasket(path, options);
  const inspection = inspectionOf(await readMarketFiles(path, options));
  printResult(options.json, inspection, () => describe(inspection));
}
