import { messageOf } from '../../../domain/errors.js';
import type { Bar, Chart, Row } from '../../page-data.js';
import { priceChart } from '../charts/price-chart.js';
import type { Bars } from '../charts/price-layers.js';
import { button, type Child, el, fill } from '../dom.js';
import { dateTime, price } from '../format.js';
import type { Model, View } from '../model.js';
import { debateHref } from '../route.js';
import { card, message, regimeLabel, select } from '../widgets.js';

const FIRST_CANDLES = 1000;
const REGIMES = ['TRENDING', 'RANGING', 'VOLATILE', 'UNCLEAR'] as const;

/** Outlives the panel, which is made again whenever the view or the theme changes. */
let chosenSymbol: string | undefined;

/** The prices that decisions saw stand in until the exchange's candles come, or when they do not. */
function decisionPrices(rows: readonly Row[]): Bars {
  const bySecond = new Map<number, Bar>();
  for (const { time, price } of rows) {
    if (price !== null)
      bySecond.set(Math.floor(time / 1000), { time, open: price, high: price, low: price, close: price });
  }
  return { bars: [...bySecond.values()], timeframe: null };
}

function readout(bar: Bar | undefined, row: Row | undefined, timeframe: string | null): Child {
  if (!bar) return null;
  const values = timeframe ? { O: bar.open, H: bar.high, L: bar.low, C: bar.close } : { Price: bar.close };
  return [
    el('span', 'muted', dateTime(bar.time), timeframe && ` · ${timeframe}`),
    Object.entries(values).map(([name, value]) =>
      el('span', name.length === 1 && name !== 'C' ? 'wide' : '', el('span', 'muted', `${name} `), price(value)),
    ),
    row?.regime && regimeLabel(row.regime),
  ];
}

export function marketPanel(model: Model): View {
  const { symbols } = model.overview;
  let symbol = chosenSymbol ?? symbols[0] ?? '';
  let count = FIRST_CANDLES;
  let loaded: (Omit<Chart, 'candles'> & Bars) | null = null;
  let problem: string | null = null;
  let framed = '';
  let request = 0;
  let loadedAfter: string | undefined;
  let drawnFrom: unknown[] = [];

  const container = el('div', {
    class: 'chart price',
    role: 'img',
    'aria-label': 'Prices with regimes, entries, exits and stops. The Trades view lists the same trades.',
  });
  const legend = el('div', 'readout');
  const status = el('p', 'note');
  const chart = priceChart(container, {
    onHover: (bar, row) => fill(legend, readout(bar, row, loaded?.timeframe ?? null)),
    onPick: (id) => location.assign(debateHref(id)),
  });

  function draw(): void {
    drawnFrom = [model.rows, model.overview];
    const mine = (item: { symbol: string }): boolean => item.symbol === symbol;
    const rows = model.rows.filter(mine).sort((a, b) => a.time - b.time);
    const { trades, positions } = model.overview;
    const bars = loaded ?? decisionPrices(rows);
    chart.draw(bars, rows, [...trades.filter(mine).reverse(), ...positions.filter(mine)]);
    const framing = `${symbol} ${bars.timeframe} ${bars.bars.length > 0}`;
    if (framing !== framed) chart.frame(false);
    framed = framing;
    earlier.hidden = !loaded?.more;
    status.hidden = problem === null;
    container.hidden = problem !== null && bars.bars.length === 0;
    fill(
      status,
      problem && [
        `No candles${container.hidden ? '' : ', so the line joins the prices that decisions saw'}. `,
        message(problem),
      ],
    );
  }

  async function load(): Promise<void> {
    const own = ++request;
    loadedAfter = model.rows[0]?.id;
    const result = await model.source.chart(symbol, count).catch(messageOf);
    if (own !== request) return;
    problem = typeof result === 'string' ? result : result.problem;
    if (typeof result !== 'string' && result.candles.length > 0) loaded = { ...result, bars: result.candles };
    if (loaded) problem = null;
    draw();
  }

  const earlier = button({}, 'Load earlier', () => {
    count *= 2;
    void load().then(() => chart.frame(true));
  });
  const picker = select(
    'Symbol',
    symbols.map((each) => [each, each]),
    (value) => {
      symbol = value;
      chosenSymbol = value;
      loaded = null;
      problem = null;
      draw();
      void load();
    },
  );
  picker.value = symbol;
  const controls = [
    symbols.length > 1 && picker,
    earlier,
    button({}, 'Latest', () => chart.frame(false)),
    button({}, 'All', () => chart.frame(true)),
  ];
  const keys = el(
    'div',
    'keys',
    el('span', 'key entry', 'Entry'),
    el('span', 'key exit', 'Exit'),
    el('span', 'key line stop', 'Stop'),
    REGIMES.map(regimeLabel),
    el('span', 'muted hint', 'Click a trade to open its debate'),
  );

  return {
    element: card(symbols.length > 1 ? 'Market' : symbol, controls, status, legend, container, keys),
    refresh() {
      // A report's candles are a moment away, and drawing the stand-in first would only slow them.
      const changed = drawnFrom[0] !== model.rows || drawnFrom[1] !== model.overview;
      if (changed && (loaded || model.source.pulse)) draw();
      if (request === 0 || model.rows[0]?.id !== loadedAfter) void load();
    },
    dispose() {
      request++;
      chart.dispose();
    },
  };
}
