import {
  BaselineSeries,
  type IChartApi,
  type LineData,
  LineSeries,
  type PriceFormatCustom,
  PriceScaleMode,
} from 'lightweight-charts';
import { isoDate } from '../../../domain/time.js';
import type { EquityPoint } from '../../page-data.js';
import { button, type Child, el, fill } from '../dom.js';
import { fixed, percent } from '../format.js';
import type { Model, View } from '../model.js';
import { card, empty } from '../widgets.js';
import { baseChart, colour, seconds } from './base-chart.js';

type Curve = 'equity' | 'buyAndHold';

/** How far each point lies below the highest before it, in percent: zero or less. */
export function drawdowns(points: readonly EquityPoint[], curve: Curve): number[] {
  let peak = 0;
  return points.map((point) => {
    peak = Math.max(peak, point[curve]);
    return peak > 0 ? 100 * (point[curve] / peak - 1) : 0;
  });
}

/** Beside a curve that has grown several times over, the other would be a flat line on a plain scale. */
function spansWidely(points: readonly EquityPoint[]): boolean {
  const start = points[0]?.equity ?? 0;
  return (
    points.every(({ equity }) => equity > 0) &&
    points.some((point) => Math.max(point.equity, point.buyAndHold) > 4 * start)
  );
}

function addCurves(chart: IChartApi): (points: readonly EquityPoint[]) => void {
  const format = (formatter: (value: number) => string): PriceFormatCustom => ({
    type: 'custom',
    minMove: 0.01,
    formatter,
  });
  const money = { priceLineVisible: false, priceFormat: format((value) => fixed(value)) };
  const fall = { priceLineVisible: false, lastValueVisible: false, priceFormat: format((value) => percent(value, 1)) };
  const benchmark = { color: colour('muted'), lineWidth: 1 } as const;
  const shade = colour('accent', 0.25);
  const held = chart.addSeries(LineSeries, { ...money, ...benchmark });
  const own = chart.addSeries(LineSeries, { ...money, color: colour('accent'), lineWidth: 2 });
  const heldFall = chart.addSeries(LineSeries, { ...fall, ...benchmark }, 1);
  const ownFall = chart.addSeries(
    BaselineSeries,
    {
      ...fall,
      lineWidth: 1,
      topLineColor: colour('accent'),
      bottomLineColor: colour('accent'),
      bottomFillColor1: shade,
      bottomFillColor2: shade,
    },
    1,
  );
  own.priceScale().applyOptions({ scaleMargins: { top: 0.08, bottom: 0.08 } });
  chart.panes()[0]?.setStretchFactor(2.4);
  chart.panes()[1]?.setStretchFactor(1);

  return (points) => {
    const line = (values: readonly number[]): LineData[] =>
      points.map(({ time }, index) => ({ time: seconds(time), value: values[index] ?? 0 }));
    own.setData(line(points.map(({ equity }) => equity)));
    held.setData(line(points.map(({ buyAndHold }) => buyAndHold)));
    ownFall.setData(line(drawdowns(points, 'equity')));
    heldFall.setData(line(drawdowns(points, 'buyAndHold')));
    chart.timeScale().fitContent();
  };
}

export function equityPanel(model: Model): View {
  const container = el('div', {
    class: 'chart equity',
    role: 'img',
    'aria-label': 'Equity and drawdown against buy and hold',
  });
  const waiting = empty('The curve starts on the second day with a decision.');
  const chart = baseChart(container);
  chart.applyOptions({ handleScroll: false, handleScale: false });
  chart.timeScale().subscribeSizeChange(() => chart.timeScale().fitContent());
  const draw = addCurves(chart);
  const log = button({ 'aria-pressed': 'false' }, 'Log scale', () => setLog(log.ariaPressed !== 'true'));
  function setLog(on: boolean): void {
    log.ariaPressed = String(on);
    chart.priceScale('right', 0).applyOptions({ mode: on ? PriceScaleMode.Logarithmic : PriceScaleMode.Normal });
  }
  const keys = [el('span', 'key line own', 'Tribunal'), el('span', 'key line benchmark', 'Buy and hold'), log];
  let drawn: readonly EquityPoint[] | null = null;
  const readout = el('div', 'readout');
  function read(index: number): void {
    const point = drawn?.[index] ?? drawn?.at(-1);
    if (!point || container.hidden) return;
    const value = (name: string, amount: number): Child =>
      el('span', '', el('span', 'muted', `${name} `), fixed(amount));
    fill(
      readout,
      el('span', 'muted', isoDate(point.time)),
      value('Tribunal', point.equity),
      value('Buy and hold', point.buyAndHold),
    );
  }
  chart.subscribeCrosshairMove(({ logical }) => read(logical ?? -1));

  return {
    element: card('Equity and drawdown', keys, readout, container, waiting),
    refresh() {
      const { equity } = model;
      container.hidden = equity !== null && equity.length < 2;
      waiting.hidden = !container.hidden;
      if (equity && equity !== drawn) draw(equity);
      if (equity && !drawn) setLog(spansWidely(equity));
      drawn = equity;
      read(-1);
    },
    dispose: () => chart.remove(),
  };
}
