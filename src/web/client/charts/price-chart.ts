import {
  CandlestickSeries,
  createSeriesMarkers,
  LineSeries,
  LineStyle,
  type MouseEventParams,
  type Time,
} from 'lightweight-charts';
import type { Trade } from '../../../domain/records/trade.js';
import type { Bar, OpenPosition, Row } from '../../page-data.js';
import { fixed, priceDigits } from '../format.js';
import { baseChart, colour, seconds } from './base-chart.js';
import { type Bars, decisionsByBar, regimeBands, stopLine, tradeMarkers } from './price-layers.js';

const PIXELS_A_BAR = 4;
const TAP_PIXELS = 10;
/** Zoomed out further than this, the markers' words would cover each other. */
const LABEL_PIXELS_A_BAR = 1.5;

export interface PriceChart {
  /** `rows` and `trades` are one symbol's, oldest first. */
  draw(bars: Bars, rows: readonly Row[], trades: readonly (Trade | OpenPosition)[]): void;
  /** Shows the newest bars, or all of them. */
  frame(all: boolean): void;
  dispose(): void;
}

interface Listeners {
  onHover(bar: Bar | undefined, row: Row | undefined): void;
  onPick(id: string): void;
}

export function priceChart(container: HTMLElement, { onHover, onPick }: Listeners): PriceChart {
  const chart = baseChart(container);
  const scale = chart.timeScale();
  const quiet = { priceLineVisible: false, lastValueVisible: false };
  const [up, down] = [colour('up'), colour('down')];
  const regimes = chart.addSeries(LineSeries, {
    ...quiet,
    lineWidth: 4,
    crosshairMarkerVisible: false,
    priceScaleId: 'regime',
    autoscaleInfoProvider: () => ({ priceRange: { minValue: -1, maxValue: 1 } }),
  });
  regimes.priceScale().applyOptions({ scaleMargins: { top: 0.975, bottom: 0 } });
  const stops = chart.addSeries(LineSeries, {
    ...quiet,
    color: colour('stop'),
    lineWidth: 1,
    lineStyle: LineStyle.Dashed,

    crosshairMarkerVisible: false,
  });
  const candles = chart.addSeries(CandlestickSeries, {
    upColor: up,
    wickUpColor: up,
    downColor: down,
    wickDownColor: down,
    borderVisible: false,
  });
  const prices = chart.addSeries(LineSeries, { color: colour('muted'), lineWidth: 2 });
  const markers = { candles: createSeriesMarkers(candles), prices: createSeriesMarkers(prices) };
  chart.applyOptions({ rightPriceScale: { scaleMargins: { top: 0.06, bottom: 0.08 } } });

  let shown: Bars = { bars: [], timeframe: null };
  let held: readonly (Trade | OpenPosition)[] = [];
  let decisions: (Row | undefined)[] = [];
  let labelled = true;

  function drawMarkers(): void {
    const all = tradeMarkers(shown, held, labelled);
    markers.candles.setMarkers(shown.timeframe ? all : []);
    markers.prices.setMarkers(shown.timeframe ? [] : all);
  }

  const markerAt = ({ hoveredInfo }: MouseEventParams): string | undefined =>
    hoveredInfo?.objectKind === 'series-marker' ? String(hoveredInfo.objectId) : undefined;

  chart.subscribeCrosshairMove((event) => {
    const index = event.time === undefined ? shown.bars.length - 1 : (event.logical ?? 0);
    container.classList.toggle('over-marker', markerAt(event) !== undefined);
    onHover(shown.bars[index], decisions[index]);
  });
  chart.subscribeClick((event) => {
    // A finger misses a marker easily, so a tap within a few pixels of its bar counts too.
    const reach = ({ time }: { time: Time }): number =>
      Math.abs((scale.timeToCoordinate(time) ?? Infinity) - (event.point?.x ?? 0));
    const nearest = tradeMarkers(shown, held, false).sort((a, b) => reach(a) - reach(b))[0];
    const id = markerAt(event) ?? (nearest && reach(nearest) <= TAP_PIXELS ? nearest.id : undefined);
    if (id && event.point) onPick(id);
  });
  scale.subscribeVisibleLogicalRangeChange((range) => {
    const wanted = !range || scale.width() / (range.to - range.from) >= LABEL_PIXELS_A_BAR;
    if (wanted === labelled) return;
    labelled = wanted;
    drawMarkers();
  });

  return {
    draw(bars, rows, trades) {
      if (bars !== shown) {
        const digits = priceDigits(bars.bars.at(-1)?.close ?? 0);
        const priceFormat = {
          type: 'custom',
          minMove: 10 ** -digits,
          formatter: (value: number) => fixed(value, digits),
        } as const;
        for (const series of [stops, candles, prices]) series.applyOptions({ priceFormat });
        candles.setData(bars.timeframe ? bars.bars.map((bar) => ({ ...bar, time: seconds(bar.time) })) : []);
        prices.setData(
          bars.timeframe ? [] : bars.bars.map(({ time, close }) => ({ time: seconds(time), value: close })),
        );
      }
      shown = bars;
      held = trades;
      decisions = decisionsByBar(bars, rows);
      regimes.setData(regimeBands(bars, decisions));
      stops.setData(stopLine(bars, trades));
      drawMarkers();
      onHover(bars.bars.at(-1), decisions.at(-1));
    },
    frame(all) {
      const count = shown.bars.length;
      const visible = all ? count : Math.min(count, container.clientWidth / PIXELS_A_BAR);
      if (count > 0) scale.setVisibleLogicalRange({ from: count - visible - 1, to: count + visible * 0.04 });
    },
    dispose: () => chart.remove(),
  };
}
