import { InputError } from '../domain/errors.js';
import { type Candle, candleEnd, type Timeframe } from '../domain/market/candle.js';
import { countWhile } from '../domain/market/count-while.js';
import type { MarketHistory } from '../domain/market/history.js';
import { MIN_CANDLES } from '../domain/market/indicators.js';
import type { Settings } from '../domain/settings/settings.js';
import { isoTime } from '../domain/time.js';
import { windowsBetween } from '../domain/triggers/schedule.js';

export type Histories = ReadonlyMap<string, MarketHistory>;

export interface Bounds {
  from?: number | undefined;
  to?: number | undefined;
}

/** The symbols that are decided at one time. Each has a candle that opens then, so its order fills at the next open. */
interface Sitting {
  time: number;
  symbols: string[];
}

export interface Period {
  /** The first decision. */
  start: number;
  /** The last close. */
  end: number;
  /** The warm-up made the start later than was asked for. */
  startsLate: boolean;
  /** The timeframe of decisions. */
  timeframe: Timeframe;
  /** In time order. */
  sittings: Sitting[];
}

/** What `periodOf` needs of a replay's market. */
interface DecisionCandles {
  timeframe: Timeframe;
  allCandles(symbol: string): readonly Candle[];
}

function firstDecidable(market: DecisionCandles, symbol: string): number {
  const candles = market.allCandles(symbol);
  const lastOfWarmUp = candles[MIN_CANDLES - 1];
  if (!lastOfWarmUp) {
    throw new InputError(
      `${symbol} has ${candles.length} ${market.timeframe} candles, and the indicators need ${MIN_CANDLES} before the first decision. Give a longer history.`,
    );
  }
  return candleEnd(lastOfWarmUp.time, market.timeframe);
}

function lastCloseBy({ candles, timeframe }: MarketHistory, to: number): number {
  const last = candles[countWhile(candles, ({ time }) => candleEnd(time, timeframe) <= to) - 1];
  return last ? candleEnd(last.time, timeframe) : Number.NEGATIVE_INFINITY;
}

/** A window inside a candle or a gap waits for the next open: the running candle's open is a price already gone. */
function atNextOpens(windows: readonly number[], candles: readonly Candle[], end: number): number[] {
  const times: number[] = [];
  let index = 0;
  for (const window of windows) {
    while (index < candles.length && (candles[index] as Candle).time < window) index++;
    const open = candles[index]?.time;
    if (open !== undefined && open < end && open !== times.at(-1)) times.push(open);
  }
  return times;
}

function sittingsOf(histories: Histories, windowsOf: (symbol: string) => readonly number[], end: number): Sitting[] {
  const sittings = new Map<number, Sitting>();
  for (const [symbol, { candles }] of histories) {
    for (const time of atNextOpens(windowsOf(symbol), candles, end)) {
      const sitting = sittings.get(time);
      if (sitting) sitting.symbols.push(symbol);
      else sittings.set(time, { time, symbols: [symbol] });
    }
  }
  return [...sittings.values()].sort((a, b) => a.time - b.time);
}

/** The stretch that every market covers after the indicators' warm-up, cut to the bounds. */
export function periodOf(settings: Settings, histories: Histories, market: DecisionCandles, bounds: Bounds): Period {
  const { from = Number.NEGATIVE_INFINITY, to = Number.POSITIVE_INFINITY } = bounds;
  if (from >= to) throw new InputError('--from must be earlier than --to.');
  const { timeframe } = market;
  const all = [...histories.values()];
  const earliest = Math.max(...[...histories.keys()].map((symbol) => firstDecidable(market, symbol)));
  const first = Math.max(from, earliest);
  const end = Math.min(...all.map((history) => lastCloseBy(history, to)));

  const scheduled =
    first < end && timeframe === settings.timeframe ? windowsBetween(settings.schedule, first - 1, end) : null;
  const ownOpens = (symbol: string): number[] =>
    market
      .allCandles(symbol)
      .map(({ time }) => time)
      .filter((time) => time >= first);
  const sittings = sittingsOf(histories, (symbol) => scheduled ?? ownOpens(symbol), end);
  const start = sittings[0]?.time;
  if (start === undefined) {
    const latest = Math.min(...all.map((history) => lastCloseBy(history, Number.POSITIVE_INFINITY)));
    throw new InputError(
      earliest < latest
        ? `No decision falls in that period. After the indicators' warm-up the data covers ${isoTime(earliest)} to ${isoTime(latest)}: check --from, --to and the schedule.`
        : `No candle is left to trade after the ${MIN_CANDLES} ${timeframe} candles that the indicators need${all.length > 1 ? ' in every market' : ''}. Give a longer history.`,
    );
  }
  return { start, end, startsLate: bounds.from !== undefined && from < earliest, timeframe, sittings };
}
