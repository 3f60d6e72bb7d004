import { systemClock } from '../../adapters/clock/clocks.js';
import { describeOrigin, type Origin } from '../../adapters/files/origin.js';
import type { Timeframe } from '../../domain/market/candle.js';
import type { Settings } from '../../domain/settings/settings.js';
import { isoDate, isoTime } from '../../domain/time.js';
import type { CommonOptions } from '../options.js';
import { plain, printProgress } from '../output.js';
import { fetchHistory } from './fetch-history.js';
import type { Download } from './fetch-missing.js';

export interface DownloadOptions extends CommonOptions {
  out?: string;
  top?: number;
  from?: string;
  to?: string;
  timeframe?: string;
  exchange?: string;
  type?: Origin['market'];
}

export type Span = Pick<Download, 'from' | 'to' | 'baseUrl'>;

/** One market folder, as `--json` prints it. */
export interface Fetched extends Omit<Origin, 'format'> {
  folder: string;
  candles: number;
  added: number;
  fundingRates: number;
  first: string;
  last: string;
  notes: string[];
}

const PROGRESS_EVERY_MS = 2000;

/** What was asked for outright, else what the folder already holds, else the settings. */
export function originFor(
  symbol: string,
  options: DownloadOptions,
  held: Origin | undefined,
  settings: Settings,
): Origin {
  return {
    format: 1,
    exchange: options.exchange?.toLowerCase() ?? held?.exchange ?? settings.exchange.id,
    market: options.type ?? held?.market ?? settings.exchange.market,
    symbol,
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

export async function downloadSymbol(folder: string, origin: Origin, span: Span): Promise<Fetched> {
  printProgress(plain(`Downloading ${describeOrigin(origin)}`));
  const request = { folder, origin, ...span, clock: systemClock, onProgress: progressLines() };
  const { candles, funding, added, notes } = await fetchHistory(request);
  const [first, last] = [isoTime(candles[0]?.time ?? 0), isoTime(candles.at(-1)?.time ?? 0)];
  const { format: _, ...market } = origin;
  return { folder, ...market, candles: candles.length, added, fundingRates: funding.length, first, last, notes };
}

export function nextStep(symbols: readonly string[], folder: string, market: string, settings: Settings): string[] {
  return [
    ['Next: tribunal backtest', ...symbols, '--market', folder].join(' '),
    ...(market === settings.exchange.market ? [] : [`  (with exchange.market: ${market} in the settings)`]),
  ];
}
