import type { LineData, SeriesMarker, UTCTimestamp } from 'lightweight-charts';
import { candleEnd, type Timeframe } from '../../../domain/market/candle.js';
import { countWhile } from '../../../domain/market/count-while.js';
import type { Trade } from '../../../domain/records/trade.js';
import { DAY_MS } from '../../../domain/time.js';
import type { Bar, OpenPosition, Row } from '../../page-data.js';
import { signed } from '../format.js';
import { colour, seconds } from './base-chart.js';

/** A regime is drawn on from its decision for this long, which bridges the hours that the schedule leaves out. */
const REGIME_LASTS_MS = DAY_MS;

const LONG_ENTRY = { position: 'belowBar', shape: 'arrowUp' } as const;
const SHORT_ENTRY = { position: 'aboveBar', shape: 'arrowDown' } as const;

export interface Bars {
  bars: readonly Bar[];
  /** Null where the bars are single prices. */
  timeframe: Timeframe | null;
}

type Held = Trade | OpenPosition;

/** The bar that was running at a time, or -1 before the first. */
function barAt({ bars }: Bars, time: number): number {
  return countWhile(bars, (bar) => bar.time <= time) - 1;
}

/** An exit inside a candle is stamped at that candle's close, which is also when the next one opens. */
function exitBar(bars: Bars, trade: Trade): number {
  const inside = bars.timeframe && trade.exitReason !== 'judge' ? 1 : 0;
  return Math.max(barAt(bars, trade.entryTime), barAt(bars, trade.exitTime - inside));
}

/** For each bar, the decision in force: the newest that was made before the bar ended. `rows` are oldest first. */
export function decisionsByBar({ bars, timeframe }: Bars, rows: readonly Row[]): (Row | undefined)[] {
  return bars.map(({ time }) => {
    const end = timeframe ? candleEnd(time, timeframe) : time + 1;
    const row = rows[countWhile(rows, (each) => each.time < end) - 1];
    return row && time - row.time <= REGIME_LASTS_MS ? row : undefined;
  });
}

export function regimeBands({ bars }: Bars, decisions: readonly (Row | undefined)[]): LineData[] {
  const colours = {
    TRENDING: colour('trending'),
    RANGING: colour('ranging'),
    VOLATILE: colour('volatile'),
    UNCLEAR: colour('unclear'),
  };
  return bars.map(({ time }, index) => {
    const regime = decisions[index]?.regime;
    return { time: seconds(time), value: 0, color: regime ? colours[regime] : 'transparent' };
  });
}

/** Both markers of a trade carry the id of the decision that opened it. */
export function tradeMarkers(bars: Bars, trades: readonly Held[], labelled: boolean): SeriesMarker<UTCTimestamp>[] {
  const [entryColour, exitColour] = [colour('accent'), colour('text')];
  const markers: SeriesMarker<UTCTimestamp>[] = [];
  for (const trade of trades) {
    const { id, side } = trade;
    const opened = bars.bars[barAt(bars, trade.entryTime)];
    if (opened) {
      const look = side === 'long' ? LONG_ENTRY : SHORT_ENTRY;
      markers.push({ id, time: seconds(opened.time), color: entryColour, size: 1.4, ...look });
    }
    if (!('exitTime' in trade)) continue;
    const index = exitBar(bars, trade);
    const closed = bars.bars[index];
    if (!closed) continue;
    // The side that the price was heading for is clear of the candles before it.
    const rose = Number(trade.exitPrice) >= (bars.bars[index - 3] ?? closed).open;
    const text = labelled ? `${signed(trade.r, 1)}R` : '';
    markers.push({
      id,
      time: seconds(closed.time),
      color: exitColour,
      shape: 'circle',
      position: rose ? 'aboveBar' : 'belowBar',
      text,
    });
  }
  return markers.sort((a, b) => a.time - b.time);
}

/** One line for all stops. A point's colour is that of the stretch after it, so each trade's last point is clear. */
export function stopLine(bars: Bars, oldestFirst: readonly Held[]): LineData[] {
  const points = new Map<number, LineData>();
  for (const trade of oldestFirst) {
    const last = 'exitTime' in trade ? exitBar(bars, trade) : bars.bars.length - 1;
    const first = Math.max(0, barAt(bars, trade.entryTime));
    bars.bars.slice(first, last + 1).forEach(({ time }, index) => {
      const stop = trade.stops[Math.max(0, countWhile(trade.stops, (each) => each.time <= time) - 1)];
      const color = first + index === last ? 'transparent' : undefined;
      if (stop) points.set(time, { time: seconds(time), value: stop.price, color });
    });
  }
  return [...points].sort(([a], [b]) => a - b).map(([, point]) => point);
}
