import { createHash } from 'node:crypto';
import { writeWhole } from '../adapters/files/write-whole.js';
import { type Candle, type Timeframe, timeframeMs } from '../domain/market/candle.js';
import { resample } from '../domain/market/resample.js';
import type { Scoreboard } from '../domain/scoring/scoreboard.js';
import { CALLS, DECISIONS, PREDICTIONS } from '../ports/collections.js';
import { DAILY_MARKS } from '../steps/reflection/collections.js';
import { readEquity } from './equity-curve.js';
import { contentPolicy, pageHtml, readAssets } from './page.js';
import type { Chart, EquityPoint, Figure, Overview, Table } from './page-data.js';
import { type Records, readOverview, rowOf } from './read-overview.js';
import { block, type DebateBlocks, debateBlocks } from './report-blocks.js';
import { checkReportFile, MOST_LISTED, unwritableReport } from './report-file.js';

export interface ReportInput {
  title: string;
  subtitle?: string;
  /** The finished replay, whose store holds the decisions, trades and scores. */
  core: Records;
  /** Of any size: the candles are cut to the decisions and joined. */
  markets: ReadonlyMap<string, Market>;
  /** What the reader must know beside the figures, such as a model's training cutoff. */
  warnings?: string[];
  /** Conclusions in plain sentences. */
  findings?: string[];
  figures?: Figure[];
  tables?: Table[];
  /** Without it, the store's own is read. */
  scoreboard?: Scoreboard;
  /** Daily. Without it, the store's own daily record is drawn. */
  equity?: EquityPoint[];
}

interface Market {
  candles: readonly Candle[];
  timeframe: Timeframe;
}

/** A report may take this much for each 10,000 decisions, counted from 10,000 up to 50,000. */
const BYTES_A_10_000 = 9_900_000;
const MAX_TRADES = 10_000;
/** Over all symbols. More than this are joined into longer candles. */
const MAX_CANDLES = 48_000;
const LEAD_IN_CANDLES = 120;

function chartOf(market: Market, wanted: Timeframe, from: number, to: number, maxCandles: number): Chart {
  const ownMs = timeframeMs(market.timeframe);
  const choices = [wanted, '12h', '1d', '3d', '7d', '28d'] satisfies Timeframe[];
  const span = Math.min(to, market.candles.at(-1)?.time ?? to) - Math.max(from, market.candles[0]?.time ?? from);
  const fits = (ms: number): boolean => ms >= timeframeMs(wanted) && span / ms <= maxCandles;
  const timeframe = fits(ownMs)
    ? market.timeframe
    : (choices.find((each) => timeframeMs(each) % ownMs === 0 && fits(timeframeMs(each))) ?? market.timeframe);
  const start = from - LEAD_IN_CANDLES * timeframeMs(timeframe);
  const shown = market.candles.filter(({ time }) => time >= start && time < to + timeframeMs(timeframe));
  const candles = (timeframe === market.timeframe ? shown : resample(shown, market.timeframe, timeframe)).map(
    ({ time, open, high, low, close }) => ({ time, open, high, low, close }),
  );
  return { timeframe, candles, more: false, problem: null };
}

function omissions({ debates, calls }: DebateBlocks['leftOut'], unlisted: boolean): string[] {
  const count = (value: number): string => value.toLocaleString('en');
  const remedy = 'A report on a shorter period (--from, --to) holds them all.';
  const notes = [
    unlisted && `Only the newest ${count(MOST_LISTED)} decisions are listed; the figures cover all of them.`,
    debates > 0 && `To keep this file small, ${count(debates)} older debates are left out, holds first.`,
    calls > 0 && `To keep this file small, the prompts of ${count(calls)} decisions are left out, holds first.`,
  ].filter((note) => note !== false);
  return notes.length > 0 ? [[...notes, remedy].join(' ')] : [];
}

async function reportHtml({ core, markets, equity, ...text }: ReportInput): Promise<string> {
  const { store, settings, clock } = core;
  const { script, style } = await readAssets();
  const predictions = await store.list(PREDICTIONS, { newestFirst: true });
  const rows = predictions.slice(0, MOST_LISTED).map(({ value }) => rowOf(value));
  const from = equity?.[0]?.time ?? predictions.at(-1)?.value.time ?? clock.now();
  const marks = (await store.list(DAILY_MARKS)).map(({ value }) => value);
  const own = await readOverview(core, MAX_TRADES);
  const overview: Overview = {
    ...own,
    scoreboard: text.scoreboard ?? own.scoreboard,
    mode: 'report',
    symbols: [...markets.keys()],
    title: text.title,
    subtitle: text.subtitle ?? '',
    warnings: text.warnings ?? [],
    findings: text.findings ?? [],
    figures: text.figures ?? [],
    tables: text.tables ?? [],
  };
  const blocks = [
    block('equity', equity ?? (await readEquity(core, marks))),
    block('rows', rows),
    ...[...markets].map(([symbol, market]) => {
      const chart = chartOf(market, settings.timeframe, from, clock.now(), MAX_CANDLES / markets.size);
      return block('chart', [chart], encodeURIComponent(symbol));
    }),
  ];

  const used = [script, style, block('overview', [overview]), ...blocks].reduce((sum, part) => sum + part.length, 0);
  const decisions = await store.list(DECISIONS, { newestFirst: true, limit: MOST_LISTED });
  const debates = debateBlocks(
    decisions.map(({ value }) => value),
    (await store.list(CALLS)).map(({ value }) => value),
    BYTES_A_10_000 * Math.max(1, rows.length / 10_000) - used,
  );
  const warnings = [...overview.warnings, ...omissions(debates.leftOut, predictions.length > rows.length)];

  const hash = (code: string): string => `'sha256-${createHash('sha256').update(code).digest('base64')}'`;
  const policy = contentPolicy(`script-src ${hash(script)}; style-src ${hash(style)}`);
  return pageHtml(
    `<meta http-equiv="Content-Security-Policy" content="${policy}">\n<style>${style}</style>`,
    [block('overview', [{ ...overview, warnings }]), ...blocks, ...debates.blocks, `<script>${script}</script>`].join(
      '\n',
    ),
  );
}

/** Writes the dashboard's views of a replay as one HTML file that needs no network. */
export async function writeReport(file: string, input: ReportInput): Promise<void> {
  await checkReportFile(file);
  const html = await reportHtml(input);
  try {
    await writeWhole(file, html);
  } catch (cause) {
    throw unwritableReport(file, cause);
  }
}
