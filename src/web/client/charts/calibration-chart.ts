import type { CalibrationBin } from '../../../domain/scoring/call-totals.js';
import { svg } from '../dom.js';
import { counted, percent } from '../format.js';

const TICKS = [0, 25, 50, 75, 100];
const x = (confidence: number): number => 44 + 3 * confidence;
const y = (hitRate: number): number => 212 - 2 * hitRate;

/** Stated confidence against hit rate. A judge that knows what it knows lies on the diagonal. */
export function calibrationChart(bins: readonly CalibrationBin[]): SVGElement {
  const most = Math.max(...bins.map(({ calls }) => calls));
  return svg(
    'svg',
    {
      class: 'calibration',
      viewBox: '0 0 360 250',
      role: 'img',
      'aria-label': 'The judge’s confidence against its hit rate',
    },
    TICKS.map((tick) => [
      svg('path', { class: 'grid', d: `M${x(0)} ${y(tick)}H${x(100)}M${x(tick)} ${y(0)}V${y(100)}` }),
      svg('text', { x: x(0) - 6, y: y(tick) + 3, 'text-anchor': 'end' }, percent(tick)),
      svg('text', { x: x(tick), y: y(0) + 14, 'text-anchor': 'middle' }, String(tick)),
    ]),
    svg('text', { x: x(50), y: 244, 'text-anchor': 'middle' }, 'Stated confidence'),
    svg('text', { transform: `translate(9 ${y(50)}) rotate(-90)`, 'text-anchor': 'middle' }, 'Hit rate'),
    svg('path', { class: 'ideal', d: `M${x(0)} ${y(0)}L${x(100)} ${y(100)}` }),
    svg('polyline', { points: bins.map((bin) => `${x(bin.meanConfidence)},${y(bin.hitRatePct)}`).join(' ') }),
    bins.map(({ calls, meanConfidence, hitRatePct }) =>
      svg(
        'circle',
        { cx: x(meanConfidence), cy: y(hitRatePct), r: 2.5 + 5 * Math.sqrt(calls / most) },
        svg('title', {}, `${counted(calls, 'call')}, ${percent(hitRatePct)} right`),
      ),
    ),
  );
}
