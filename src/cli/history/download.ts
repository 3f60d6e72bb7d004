import { join } from 'node:path';
import { systemClock } from '../../adapters/clock/clocks.js';
import { describeOrigin, folderName, type Origin, readOrigin } from '../../adapters/files/origin.js';
import { parseTimeOption } from '../../adapters/files/parse-time.js';
import { loadConfig } from '../../config/load-config.js';
import { InputError } from '../../domain/errors.js';
import type { Timeframe } from '../../domain/market/candle.js';
import { type Settings, symbolSchema } from '../../domain/settings/settings.js';
import { isoDate, isoTime } from '../../domain/time.js';
import type { CommonOptions } from '../options.js';
import { plain, printProgress, printResult } from '../output.js';
import { fetchHistory } from './fetch-history.js';
import type { Download } from './fetch-missing.js';

interface DownloadOptions extends CommonOptions {
  out?: string;
  from?: string;
  to?: string;
  timeframe?: string;
  exchange?: string;
  type?: Origin['market'];
}

const PROGRESS_EVERY_MS = 2000;

/** What was asked for outright, else what the folder already holds, else the settings. */
function originOf(
  symbol: string | undefined,
  options: DownloadOptions,
  held: Origin | undefined,
  settings: Settings,
): Origin {
  const parsed = symbolSchema.safeParse(symbol ?? held?.symbol ?? settings.symbols[0]);
  if (!parsed.success) throw new InputError(`The symbol "${symbol}" ${parsed.error.issues[0]?.message}.`);
  return {
    format: 1,
    exchange: options.exchange?.toLowerCase() ?? held?.exchange ?? settings.exchange.id,
    market: options.type ?? held?.market ?? settings.exchange.market,
    symbol: parsed.data,
    // A capital M is a month.
    timeframe: (options.timeframe?.replace(/[HD]$/, (unit) => unit.toLowerCase()) ??
      held?.timeframe ??
      '1h') as Timeframe,
  };
}

function progressLines(): Download['onProgress'] {
  let printedAt = performance.now();
  return (time, share) => {
    if (performance.now() - printedAt < PROGRESS_EVERY_MS) return;
    printedAt = performance.now();
    printProgress(`  ${String(Math.floor(100 * share)).padStart(3)}%  up to ${isoDate(time)}`);
  };
}

export async function download(symbol: string | undefined, options: DownloadOptions): Promise<void> {
  const { settings } = await loadConfig(options);
  const from = options.from === undefined ? undefined : parseTimeOption(options.from, '--from');
  const to = options.to === undefined ? undefined : parseTimeOption(options.to, '--to');
  const origin = originOf(symbol, options, options.out ? await readOrigin(options.out) : undefined, settings);
  const folder = options.out || join(options.dataDir, 'markets', folderName(origin));

  printProgress(plain(`Downloading ${describeOrigin(origin)}`));
  const { baseUrl } = settings.exchange;
  const request = { folder, origin, baseUrl, from, to, clock: systemClock, onProgress: progressLines() };
  const { candles, funding, added, notes } = await fetchHistory(request);

  const [first, last] = [candles[0], candles.at(-1)].map((candle) => isoTime(candle?.time ?? 0));
  const { format: _, ...market } = origin;
  const counts = { candles: candles.length, added, fundingRates: funding.length };
  printResult(options.json, { folder, ...market, ...counts, first, last, notes }, () =>
    [
      `${folder}: ${candles.length} candles (${added} new) and ${funding.length} funding rates, ${first} to ${last}`,
      ...notes,
      `Next: tribunal backtest ${origin.symbol} --market ${folder}`,
      ...(origin.market === settings.exchange.market
        ? []
        : [`  (with exchange.market: ${origin.market} in the settings)`]),
    ]
      .map(plain)
      .join('\n'),
  );
}
