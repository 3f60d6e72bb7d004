import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { InputError } from '../../domain/errors.js';
import type { Timeframe } from '../../domain/market/candle.js';
import { symbolSchema } from '../../domain/settings/settings.js';

export const ORIGIN_FILE = 'source.json';

const originSchema = z.object({
  format: z.literal(1),
  exchange: z.string(),
  market: z.enum(['spot', 'perpetual']),
  symbol: symbolSchema,
  timeframe: z.custom<Timeframe>((text) => typeof text === 'string'),
});

/** What a downloaded folder holds. Candles do not say, so it is written beside them. */
export type Origin = z.infer<typeof originSchema>;

export function describeOrigin({ exchange, market, symbol, timeframe }: Origin): string {
  return `${timeframe} candles of ${symbol} from ${exchange} ${market}`;
}

/** Starts with the symbol, which is how a backtest of several markets tells them apart. */
export function folderName({ exchange, market, symbol, timeframe }: Origin): string {
  return `${symbol.replace('/', '')}-${exchange}-${market}-${timeframe}`;
}

export async function readOrigin(folder: string): Promise<Origin | undefined> {
  const file = join(folder, ORIGIN_FILE);
  try {
    return originSchema.parse(JSON.parse(await readFile(file, 'utf8')));
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    throw new InputError(`${file} cannot be read as a download's record. Choose another folder with --out.`, { cause });
  }
}

/** A folder from `tribunal download` says what it holds. Any other path has no record to read. */
export function originOf(path: string): Promise<Origin | undefined> {
  return readOrigin(path).catch(() => undefined);
}
