import { InputError } from '../domain/errors.js';
import { type Candle, candleEnd, type Timeframe } from '../domain/market/candle.js';
import { countWhile } from '../domain/market/count-while.js';
import type { MarketHistory } from '../domain/market/history.js';
import { MIN_CANDLES } from '../domain/market/indicators.js';
import type { Settings } from '../domain/settings/settings.js';
import { DAY_MS, isoTime } from '../domain/time.js';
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

/** A symbol's time in the basket: from its first decision to the close at which its candles or the period end. */
export interface Stay {
  from: number;
  to: number;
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
  /** A symbol that is never decided has none. */
  stays: ReadonlyMap<string, Stay>;
}

/** What `periodOf` needs of a replay's market. */
interface DecisionCandles {
  timeframe: Timeframe;
  allCandles(symbol: string): readonly Candle[];
}

/** When the indicators have had their candles. Never, for too short a history. */
export function firstDecidable(market: DecisionCandles, symbol: string): number {
  const lastOfWarmUp = market.allCandles(symbol)[MIN_CANDLES - 1];
  return lastOfWarmUp ? candleEnd(lastOfWarmUp.time, market.timeframe) : Number.POSITIVE_INFINITY;
}

export function lastClose({ candles, timeframe }: MarketHistory, to = Number.POSITIVE_INFINITY): number {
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

function noDecision(histories: Histories, market: DecisionCandles, earliest: number): InputError {
  const { timeframe } = market;
  const lengthOf = (symbol: string): number => market.allCandles(symbol).length;
  const longest = [...histories.keys()].sort((a, b) => lengthOf(b) - lengthOf(a))[0] as string;
  if (lengthOf(longest) < MIN_CANDLES) {
    return new InputError(
      `${longest}${histories.size > 1 ? ', the longest,' : ''} has ${lengthOf(longest)} ${timeframe} candles, and the indicators need ${MIN_CANDLES} before the first decision. Give a longer history.`,
    );
  }
  const latest = Math.max(...[...histories.values()].map((history) => lastClose(history)));
  return new InputError(
    earliest < latest
      ? `No decision falls in that period. After the indicators' warm-up the data covers ${isoTime(earliest)} to ${isoTime(latest)}: check --from, --to and the schedule.`
      : `No candle is left to trade after the ${MIN_CANDLES} ${timeframe} candles that the indicators need. Give a longer history.`,
  );
}

/** The stretch that any market covers after the indicators' warm-up, cut to the bounds. */
export function periodOf(settings: Settings, histories: Histories, market: DecisionCandles, bounds: Bounds): Period {
  const { from = Number.NEGATIVE_INFINITY, to = Number.POSITIVE_INFINITY } = bounds;
  if (from >= to) throw new InputError('--from must be earlier than --to.');
  const { timeframe } = market;
  const earliest = Math.min(...[...histories.keys()].map((symbol) => firstDecidable(market, symbol)));
  const first = Math.max(from, earliest);
  const last = Math.max(...[...histories.values()].map((history) => lastClose(history, to)));
  const scheduled =
    first < last && timeframe === settings.timeframe ? windowsBetween(settings.schedule, first - 1, last) : null;

  const byTime = new Map<number, Sitting>();
  const joins = new Map<string, number>();
  for (const [symbol, history] of histories) {
    const ready = Math.max(from, firstDecidable(market, symbol));
    const windows = (scheduled ?? market.allCandles(symbol).map(({ time }) => time)).filter((time) => time >= ready);
    for (const time of atNextOpens(windows, history.candles, lastClose(history, to))) {
      if (!joins.has(symbol)) joins.set(symbol, time);
      const sitting = byTime.get(time);
      if (sitting) sitting.symbols.push(symbol);
      else byTime.set(time, { time, symbols: [symbol] });
    }
  }
  const sittings = [...byTime.values()].sort((a, b) => a.time - b.time);
  const start = sittings[0]?.time;
  if (start === undefined) throw noDecision(histories, market, earliest);

  const historyOf = (symbol: string): MarketHistory => histories.get(symbol) as MarketHistory;
  const end = Math.max(...[...joins.keys()].map((symbol) => lastClose(historyOf(symbol), to)));
  const stays = new Map(
    [...joins].map(([symbol, time]) => [symbol, { from: time, to: Math.min(end, lastClose(historyOf(symbol))) }]),
  );
  return { start, end, startsLate: bounds.from !== undefined && from < earliest, timeframe, sittings, stays };
}

/** Files that were saved some hours apart end together. */
export function leavesEarly({ to }: Stay, { end }: Period): boolean {
  return end - to > DAY_MS;
}
