import { InputError } from '../../domain/errors.js';
import type { Candle } from '../../domain/market/candle.js';
import { isoTime } from '../../domain/time.js';

export interface Merged {
  candles: Candle[];
  /** Rows dropped because another has the same time. */
  repeats: number;
  /** Those of them whose values differed. */
  conflicts: number;
}

const SAME_OPEN = 0.001;

/** A candle saved before it closed has less volume than the finished one. The rest only makes the order total. */
function fullerFirst(a: Candle, b: Candle): number {
  return b.volume - a.volume || b.high - a.high || a.low - b.low || b.close - a.close || b.open - a.open;
}

/** Oldest first, one candle a time, and the same whatever the order of the rows. */
export function mergeRepeats(file: string, rows: Candle[]): Merged {
  if (rows.every((row, index) => index === 0 || row.time > (rows[index - 1] as Candle).time)) {
    return { candles: rows, repeats: 0, conflicts: 0 };
  }
  const candles: Candle[] = [];
  const strangers: string[] = [];
  let conflicts = 0;
  for (const row of rows.sort((a, b) => a.time - b.time || fullerFirst(a, b))) {
    const kept = candles.at(-1);
    if (kept?.time !== row.time) candles.push(row);
    else if (fullerFirst(kept, row) !== 0) {
      conflicts++;
      if (Math.abs(row.open / kept.open - 1) > SAME_OPEN) {
        strangers.push(strangers.length ? '' : `${isoTime(row.time)} opens at ${kept.open} and at ${row.open}`);
      }
    }
  }
  if (strangers.length > 2 + candles.length / 20) {
    throw new InputError(
      `${file} has ${strangers.length} rows that share a time with a different candle: ${strangers[0]}. ` +
        'It may hold several markets, or have lost its times of day. Save one market a file, with full times.',
    );
  }
  return { candles, repeats: rows.length - candles.length, conflicts };
}
