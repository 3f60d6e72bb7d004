import { candlePages, fetchCandles } from '../../adapters/ccxt/candles.js';
import { fetchFundingRates } from '../../adapters/ccxt/funding-rates.js';
import { withListing } from '../../adapters/ccxt/listing.js';
import { asCaller } from '../../adapters/ccxt/pacing/caller.js';
import type { Source } from '../../adapters/ccxt/source.js';
import { describeOrigin, type Origin } from '../../adapters/files/origin.js';
import { ExchangeAccessError, ExchangeError, ThrottledError } from '../../domain/errors.js';
import { type Candle, timeframeMs } from '../../domain/market/candle.js';
import type { Observation } from '../../domain/market/history.js';
import { MINUTE_MS } from '../../domain/time.js';
import type { Clock } from '../../ports/clock.js';
import { claimFolder, notThisFolder, saving } from './history-folder.js';
import type { Journal } from './journal.js';

export interface Download {
  folder: string;
  origin: Origin;
  baseUrl: string | undefined;
  from: number | undefined;
  to: number | undefined;
  clock: Clock;
  /** Called with the close of the newest candle fetched, and the share of the span that lies before it. */
  onProgress(time: number, share: number): void;
}

const RETRY_PAUSES_MS = [1000, 4000];
/** A longer silence is a ban, which the user should hear of. */
const LONGEST_PAUSE_MS = MINUTE_MS;

export function sourceOf({ origin, baseUrl }: Download, market = origin.market): Source {
  return { id: origin.exchange, market, mode: 'paper', baseUrl };
}

/** Oldest first, each time once. */
export function merged<T>(rows: T[], timeOf: (row: T) => number): T[] {
  const sorted = rows.sort((a, b) => timeOf(a) - timeOf(b));
  return sorted.filter((row, index) => index === 0 || timeOf(row) !== timeOf(sorted[index - 1] as T));
}

/** Tries again after a passing failure, for as long as each failure comes further on than the last. */
async function persist(clock: Clock, position: () => number, work: () => Promise<void>): Promise<void> {
  for (let failures = 0; ; ) {
    const before = position();
    try {
      return await asCaller({ clock, priority: 'ordinary' }, work);
    } catch (error) {
      if (position() > before) failures = 0;
      const pause = RETRY_PAUSES_MS[failures++];
      if (!pause || !(error instanceof ExchangeError) || error instanceof ExchangeAccessError) throw error;
      const askedMs = error instanceof ThrottledError ? error.retryAt - clock.now() : 0;
      if (askedMs > LONGEST_PAUSE_MS) throw error;
      await clock.sleep(Math.max(pause, askedMs));
    }
  }
}

/** The record beside a file cannot tell that the file itself was replaced, but the exchange can. */
export async function checkSameMarket(request: Download, last: Candle): Promise<void> {
  const { folder, origin } = request;
  const [again] = await withListing(sourceOf(request), origin.symbol, (listing) =>
    fetchCandles(listing, origin.timeframe, last.time, last.time + timeframeMs(origin.timeframe)),
  );
  if (again?.time === last.time && again.open !== last.open) {
    throw notThisFolder(`The prices in ${folder} are not those of the ${describeOrigin(origin)}`);
  }
}

export async function fetchMissingCandles(
  request: Download,
  held: Candle[],
  journal: Journal,
  to: number,
): Promise<void> {
  const { folder, origin, clock, onProgress } = request;
  const stepMs = timeframeMs(origin.timeframe);
  const [first, last] = [held[0], held.at(-1)];
  // What is added joins on to what is held, so that a folder never gets a hole.
  const spans =
    first && last
      ? [
          [journal.from, first.time],
          [last.time + stepMs, to],
        ]
      : [[journal.from, to]];
  const reached = (): number => (journal.candles.at(-1)?.time ?? Number.NEGATIVE_INFINITY) + stepMs;
  const fetchSpans = (): Promise<void> =>
    withListing(sourceOf(request), origin.symbol, async (listing) => {
      for (const [start, end] of spans as [number, number][]) {
        for await (const page of candlePages(listing, origin.timeframe, Math.max(start, reached()), end)) {
          if (page.length === 0) continue;
          await saving(folder, async () => {
            if (journal.candles.length === 0) await claimFolder(folder, origin);
            await journal.add(page);
          });
          onProgress(reached(), (reached() - start) / (end - start));
        }
      }
    });
  await persist(clock, reached, fetchSpans).finally(() => journal.close());
}

export async function fetchMissingFunding(
  request: Download,
  held: Observation[],
  from: number,
  to: number,
): Promise<Observation[]> {
  const [first, last] = [held[0], held.at(-1)];
  const spans =
    first && last
      ? [
          [from - 1, first.knownAt - 1],
          [last.knownAt, to],
        ]
      : [[from - 1, to]];
  const rates = [...held];
  const fetchSpans = (): Promise<void> =>
    withListing(sourceOf(request, 'perpetual'), request.origin.symbol, async (listing) => {
      for (const [start, end] of spans as [number, number][])
        rates.push(...(await fetchFundingRates(listing, start, end)));
    });
  await persist(request.clock, () => 0, fetchSpans);
  return merged(rates, (rate) => rate.knownAt);
}
