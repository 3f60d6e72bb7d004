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
  const colours = { entry: colour('accent'), exit: colour('text') };
  const markers = trades.flatMap((trade) => {
    const long = trade.side === 'long';
    const mark = (index: number, buys: boolean, color: string, text: string): SeriesMarker<UTCTimestamp>[] => {
      const bar = bars.bars[index];
      const look = buys
        ? ({ position: 'belowBar', shape: 'arrowUp' } as const)
        : ({ position: 'aboveBar', shape: 'arrowDown' } as const);
      return bar
        ? [{ id: trade.id, time: seconds(bar.time), color, size: 1.2, text: labelled ? text : '', ...look }]
        : [];
    };
    return [
      ...mark(barAt(bars, trade.entryTime), long, colours.entry, long ? 'Long' : 'Short'),
      ...('exitTime' in trade ? mark(exitBar(bars, trade), !long, colours.exit, `${signed(trade.r, 1)}R`) : []),
    ];
  });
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
