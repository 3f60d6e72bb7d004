import { existsSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { readCandles } from '../../adapters/files/candle-file.js';
import { describeOrigin, ORIGIN_FILE, type Origin } from '../../adapters/files/origin.js';
import { readSeries, SERIES_FILES } from '../../adapters/files/series-file.js';
import { writeWhole } from '../../adapters/files/write-whole.js';
import { toDecimal } from '../../domain/decimal.js';
import { InputError, messageOf } from '../../domain/errors.js';
import { type Candle, timeframeMs } from '../../domain/market/candle.js';
import type { Observation } from '../../domain/market/history.js';

const CANDLES_FILE = 'candles.csv';
const FUNDING_FILE = 'funding.csv';
const CANDLE_HEADER = 'timestamp,open,high,low,close,volume';
const TAKER_HEADER = `${CANDLE_HEADER},taker_buy_volume`;
const FUNDING_HEADER = 'timestamp,funding_rate';
const ROWS_A_WRITE = 5000;

export interface History {
  candles: Candle[];
  funding: Observation[];
}

export function notThisFolder(problem: string): InputError {
  return new InputError(`${problem}, and nothing was changed. Choose another folder with --out.`);
}

/** A file may have been saved again with other separators. If it has gained columns, rewriting it would lose them. */
async function isAsWritten(file: string, written: string): Promise<boolean> {
  if (!existsSync(file)) return false;
  const [header = ''] = (await readFile(file, 'utf8')).split(/[\r\n]/, 1);
  const columns = header.toLowerCase().match(/[\p{L}\d_]+/gu);
  if (columns?.every((column) => written.split(',').includes(column))) return true;
  throw notThisFolder(`${file} no longer starts with just the columns that it was downloaded with`);
}

/** What the folder already holds, if that is more of the same market. */
export async function readHistory(folder: string, found: Origin | undefined, wanted: Origin): Promise<History> {
  if (!found) {
    const entries = existsSync(folder) ? await readdir(folder) : [];
    const other = entries.find((name) => /^(candles|funding)\./i.test(name));
    if (other) throw notThisFolder(`${join(folder, other)} did not come from a download, so its market is unknown`);
    return { candles: [], funding: [] };
  }
  if (describeOrigin(found) !== describeOrigin(wanted)) {
    throw notThisFolder(`${folder} holds ${describeOrigin(found)}, not ${describeOrigin(wanted)}`);
  }
  const [candleFile, fundingFile] = [join(folder, CANDLES_FILE), join(folder, FUNDING_FILE)];
  const read = (await isAsWritten(candleFile, TAKER_HEADER)) ? await readCandles(candleFile, {}) : null;
  if (read?.timeframe && timeframeMs(read.timeframe) !== timeframeMs(wanted.timeframe)) {
    throw notThisFolder(`${candleFile} now holds ${read.timeframe} candles, not ${wanted.timeframe} ones`);
  }
  const spec = (await isAsWritten(fundingFile, FUNDING_HEADER)) && SERIES_FILES.funding;
  const { funding = [] } = spec ? await readSeries(fundingFile, spec, {}) : {};
  return { candles: read?.candles ?? [], funding };
}

export function saving(folder: string, write: () => Promise<void>): Promise<void> {
  return write().catch((cause: unknown) => {
    throw new InputError(`Cannot write to ${folder} (${messageOf(cause)}). Check --out and the free space.`, { cause });
  });
}

export async function claimFolder(folder: string, origin: Origin): Promise<void> {
  await writeWhole(join(folder, ORIGIN_FILE), `${JSON.stringify(origin, null, 2)}\n`);
}

/** Small prices and rates would otherwise be written as `1e-7`. */
function plainNumber(value: number): string {
  return Math.abs(value) < 1e-6 ? toDecimal(value) : String(value);
}

function* csv<T>(header: string, rows: T[], cellsOf: (row: T) => number[]): Generator<string> {
  yield `${header}\n`;
  for (let start = 0; start < rows.length; start += ROWS_A_WRITE) {
    const lines = rows.slice(start, start + ROWS_A_WRITE).map((row) => `${cellsOf(row).map(plainNumber)}\n`);
    yield lines.join('');
  }
}

/** Funding goes first, so that a perpetual's candles are never there without it. */
export async function writeHistory(folder: string, { candles, funding }: History): Promise<void> {
  if (funding.length > 0) {
    await writeWhole(
      join(folder, FUNDING_FILE),
      csv(FUNDING_HEADER, funding, ({ knownAt, value }) => [knownAt, value]),
    );
  }
  const hasTakers = candles.every(({ takerBuyVolume }) => takerBuyVolume !== undefined);
  const lines = csv(hasTakers ? TAKER_HEADER : CANDLE_HEADER, candles, (candle) => {
    const { time, open, high, low, close, volume, takerBuyVolume = 0 } = candle;
    return [time, open, high, low, close, volume, ...(hasTakers ? [takerBuyVolume] : [])];
  });
  await writeWhole(join(folder, CANDLES_FILE), lines);
}
