import { InputError } from '../../domain/errors.js';
import { type Candle, candleEnd, type Timeframe } from '../../domain/market/candle.js';
import { MINUTE_MS } from '../../domain/time.js';
import { CANDLE_SHAPE, type CandleColumns, candleColumns, isPossible } from './candle-columns.js';
import { findGaps, type Gap, timeframeOf, timeframeOfStep } from './candle-spacing.js';
import type { FileOptions } from './file-options.js';
import { type Merged, mergeRepeats } from './merge-repeats.js';
import { numberReader } from './number-reader.js';
import { possibleTimes } from './parse-time.js';
import { symbolCheck } from './symbol-check.js';
import { RowError, readTable, type Table } from './table.js';
import { type TimeReader, timeReader } from './time-reader.js';

export interface CandleFile extends Merged {
  /** Null when a single candle does not say how long it is. */
  timeframe: Timeframe | null;
  gaps: Gap[];
}

const MAX_CANDLES = 3_000_000;

function readRows(table: Table, times: TimeReader, columns: CandleColumns, options: FileOptions): Candle[] {
  const numberIn = numberReader(
    table,
    [columns.open, columns.high, columns.low, columns.close, columns.volume],
    options,
  );
  const checkSymbol = symbolCheck(table);
  const candles: Candle[] = [];
  table.each((row) => {
    const open = numberIn(row, columns.open);
    const high = numberIn(row, columns.high);
    const low = numberIn(row, columns.low);
    const close = numberIn(row, columns.close);
    // Yahoo writes a day without trading as a row of nulls: a gap.
    if (open === undefined && high === undefined && low === undefined && close === undefined && row.length > 1) return;
    const time = times.read(row);
    if (!open || !high || !low || !close || !isPossible(open, high, low, close)) {
      const values = Object.entries({ open, high, low, close }).map(([name, value]) => `${name} ${value ?? 'empty'}`);
      throw new RowError(
        `the candle is impossible: ${values.join(', ')}. It needs four prices above zero, with the open and the close ` +
          'between the low and the high. Correct or delete the row.',
      );
    }
    checkSymbol(row);
    const volume = columns.volume < 0 ? 0 : (numberIn(row, columns.volume) ?? 0);
    if (volume < 0) throw new RowError(`the volume ${volume} is negative. Correct or delete the row.`);
    const takerBuyVolume = columns.takerBuyVolume < 0 ? undefined : numberIn(row, columns.takerBuyVolume);
    if (takerBuyVolume !== undefined && (takerBuyVolume < 0 || takerBuyVolume > volume * 1.001)) {
      throw new RowError(`the taker buy volume ${takerBuyVolume} does not fit the volume ${volume}. Correct the row.`);
    }
    // Two literals, because a property added later is stored outside the object, at a cost for every candle.
    if (takerBuyVolume === undefined) candles.push({ time, open, high, low, close, volume });
    else candles.push({ time, open, high, low, close, volume, takerBuyVolume });
    if (candles.length > MAX_CANDLES) {
      throw new RowError(
        `the limit is ${MAX_CANDLES.toLocaleString('en')} candles. Split the file, or use coarser ones.`,
      );
    }
  });
  return candles;
}

function statedTimeframe({ sample: [row = []] }: Table, times: TimeReader, closeColumn: number): Timeframe | null {
  const length = (possibleTimes(row[closeColumn] ?? '')[0] ?? Number.NaN) - times.tryRead(row);
  return length > 0 ? timeframeOfStep(length) : null;
}

/** Read as open times, closing stamps would move every price a whole candle from when it was known. */
function moveToOpenTimes(candles: Candle[], timeframe: Timeframe): void {
  const backwards = `-${timeframe}` as Timeframe;
  for (const candle of candles) candle.time = candleEnd(Math.ceil(candle.time / MINUTE_MS) * MINUTE_MS, backwards);
}

export async function readCandles(file: string, options: FileOptions = {}): Promise<CandleFile> {
  const table = readTable(file, CANDLE_SHAPE);
  const times = timeReader(table, options);
  const columns = candleColumns(table, times.nextColumn);
  const merged = mergeRepeats(file, readRows(table, times, columns, options));
  const { candles } = merged;
  if (candles.length === 0) throw new InputError(`${file} has a header but no candles.`);
  const timeframe = timeframeOf(candles) ?? statedTimeframe(table, times, columns.closeTime);
  if (!timeframe) return { ...merged, timeframe, gaps: [] };

  const stampsClose = times.column === columns.closeTime || candles.every(({ time }) => time % MINUTE_MS >= 59_000);
  if (stampsClose && !timeframe.endsWith('s')) moveToOpenTimes(candles, timeframe);
  return { ...merged, timeframe, gaps: findGaps(file, candles, timeframe) };
}
