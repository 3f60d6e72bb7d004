import { createChart, type IChartApi, type UTCTimestamp } from 'lightweight-charts';
import { el } from '../dom.js';
import { dateTime } from '../format.js';

/** A colour of the style sheet as the current theme resolves it, since a canvas cannot read variables. */
export function colour(name: string, alpha = 1): string {
  const probe = document.body.appendChild(el('span'));
  probe.style.color = `var(--${name})`;
  const [red, green, blue] = getComputedStyle(probe).color.match(/[\d.]+/g) ?? [];
  probe.remove();
  return `rgba(${red}, ${green}, ${blue}, ${alpha})`;
}

export function seconds(time: number): UTCTimestamp {
  return Math.floor(time / 1000) as UTCTimestamp;
}

export function baseChart(container: HTMLElement): IChartApi {
  const line = colour('line');
  const grid = { color: colour('line', 0.5) };
  const crosshair = { color: colour('muted'), labelBackgroundColor: colour('muted') };
  return createChart(container, {
    autoSize: true,
    layout: {
      background: { color: colour('surface') },
      textColor: colour('muted'),
      fontFamily: getComputedStyle(document.body).fontFamily,
      fontSize: 11,
      panes: { separatorColor: line, enableResize: false },
      // The logo needs inline markup and styles, which the page forbids. The footer carries the notice and the link.
      attributionLogo: false,
    },
    grid: { vertLines: grid, horzLines: grid },
    crosshair: { vertLine: crosshair, horzLine: crosshair },
    rightPriceScale: { borderColor: line },
    timeScale: { borderColor: line, minBarSpacing: 0.01 },
    // A finger that moves up or down scrolls the page, not the prices.
    handleScroll: { vertTouchDrag: false },
    localization: { locale: 'en', timeFormatter: (time: number) => dateTime(1000 * time) },
  });
}
