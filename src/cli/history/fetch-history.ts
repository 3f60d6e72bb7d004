import { timeframesOf } from '../../adapters/ccxt/candles.js';
import { findListing } from '../../adapters/ccxt/listing.js';
import { describeOrigin, type Origin, readOrigin } from '../../adapters/files/origin.js';
import { ExchangeError, InputError, messageOf, TribunalError } from '../../domain/errors.js';
import { timeframeMs } from '../../domain/market/candle.js';
import { DAY_MS, isoDate } from '../../domain/time.js';
import {
  checkSameMarket,
  type Download,
  fetchMissingCandles,
  fetchMissingFunding,
  merged,
  sourceOf,
} from './fetch-missing.js';
import { type History, readHistory, saving, writeHistory } from './history-folder.js';
import { Journal } from './journal.js';

interface Downloaded extends History {
  added: number;
  notes: string[];
}

const DEFAULT_SPAN_MS = 730 * DAY_MS;
/** Leaves room under the limits of the file reader. */
const MAX_CANDLES = 2_000_000;

async function checkRequest(request: Download, from: number, to: number): Promise<void> {
  const { exchange, symbol, timeframe } = request.origin;
  const offered = timeframesOf((await findListing(sourceOf(request), symbol)).client);
  if (!offered.includes(timeframe)) {
    throw new InputError(`--timeframe "${timeframe}" is not one of ${exchange}'s: ${offered.join(', ')}.`);
  }
  if (request.from !== undefined && request.from + timeframeMs(timeframe) > to) {
    throw new InputError(`No ${timeframe} candle closes between --from and --to, or now. Choose an earlier --from.`);
  }
  if ((to - from) / timeframeMs(timeframe) > MAX_CANDLES) {
    throw new InputError('A folder may hold 2,000,000 candles. Choose a later --from or a longer --timeframe.');
  }
}

/** Where the exchange had less than was asked for. */
function shortfalls({ exchange, market, timeframe }: Origin, { candles, funding }: History, from: number): string[] {
  const [first, last] = [candles[0]?.time ?? from, candles.at(-1)?.time ?? from];
  const missing = Math.round((last - first) / timeframeMs(timeframe)) + 1 - candles.length;
  const fundedFrom = funding[0]?.knownAt ?? last;
  const notes: string[] = [];
  if (first > from + DAY_MS) notes.push(`${exchange} has no candles before ${isoDate(first)}.`);
  if (missing > 0)
    notes.push(`${exchange} has none for ${missing} of the periods; \`tribunal inspect\` lists the gaps.`);
  if (market === 'perpetual' && fundedFrom > first + DAY_MS) {
    notes.push(`${exchange} has no funding rates before ${isoDate(fundedFrom)}, so a backtest charges none there.`);
  }
  return notes;
}

async function complete(request: Download, held: History, journal: Journal, to: number): Promise<Downloaded> {
  const { folder, origin } = request;
  await fetchMissingCandles(request, held.candles, journal, to);
  const candles = merged([...held.candles, ...journal.candles], (candle) => candle.time);
  const [oldest, newest] = [candles[0], candles.at(-1)];
  if (!oldest || !newest) {
    const span = `from ${isoDate(journal.from)} to ${isoDate(to)}`;
    throw new InputError(`There are no ${describeOrigin(origin)} ${span}. Choose other dates.`);
  }
  const notes: string[] = [];
  const lastClose = newest.time + timeframeMs(origin.timeframe);
  const funding = await fetchMissingFunding(request, held.funding, oldest.time, lastClose).catch((error) => {
    // On spot, funding only informs the sentiment analyst. A perpetual's backtest would be flattering without it.
    if (origin.market === 'perpetual') throw error;
    notes.push(`No new funding rates: ${messageOf(error).split('. ')[0]}.`);
    return held.funding;
  });
  await saving(folder, () => writeHistory(folder, { candles, funding }).then(() => journal.remove()));
  notes.push(...shortfalls(origin, { candles, funding }, journal.from));
  return { candles, funding, added: candles.length - held.candles.length, notes };
}

/** Adds what the folder lacks of the span. It removes nothing, and the folder's files change only at the very end. */
export async function fetchHistory(request: Download): Promise<Downloaded> {
  const { folder, origin, clock } = request;
  const found = await readOrigin(folder);
  const held = await readHistory(folder, found, origin);
  const unfinished = found && (await Journal.resume(folder));
  const [first, last] = [held.candles[0], held.candles.at(-1)];

  const to = Math.min(request.to ?? Number.POSITIVE_INFINITY, clock.now());
  const wanted = request.from ?? unfinished?.from ?? first?.time ?? to - DEFAULT_SPAN_MS;
  await checkRequest(request, Math.min(wanted, first?.time ?? wanted), to);
  if (last) await checkSameMarket(request, last);

  const stepMs = timeframeMs(origin.timeframe);
  const from = Math.ceil(wanted / stepMs) * stepMs;
  const journal = unfinished && unfinished.from <= from ? unfinished : Journal.begin(folder, from);
  try {
    return await complete(request, held, journal, to);
  } catch (error) {
    if (!(error instanceof TribunalError) || journal.candles.length === 0) throw error;
    const kept = `${journal.candles.length} candles are kept: run the same command again to go on from there.`;
    throw new ExchangeError(`${error.message}\n${kept}`, { cause: error });
  }
}
