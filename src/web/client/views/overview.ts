import type { Figure, Overview } from '../../page-data.js';
import { drawdowns, equityPanel } from '../charts/equity-chart.js';
import { type Child, el, fill } from '../dom.js';
import { counted, dollars, fixed, NONE, percent, signed } from '../format.js';
import type { Model, View } from '../model.js';
import { card, message, tiles } from '../widgets.js';
import { decisionTable } from './decisions.js';
import { marketPanel } from './market-panel.js';
import { positionsCard } from './trades.js';

const LATEST = 8;

/** The list is more up to date than the scoreboard, but holds only the newest trades. */
function tradeTotals({ trades, scoreboard }: Overview): Overview['scoreboard']['trades'] {
  const count = trades.length;
  if (count <= scoreboard.trades.count) return scoreboard.trades;
  return {
    count,
    wins: trades.filter(({ r }) => r > 0).length,
    meanR: trades.reduce((sum, { r }) => sum + r, 0) / count,
  };
}

function accountFigures({ overview, equity: curve }: Model): Figure[] {
  const { equity, capital, currency, drawdownPct, openRiskPct, maxOpenRiskPct, scoreboard, spendToday } = overview;
  const { holdRatePct, decisions } = scoreboard;
  const trades = tradeTotals(overview);
  const held = curve?.at(-1)?.buyAndHold;
  const worst = drawdowns(curve ?? [], 'equity').reduce((a, b) => Math.max(a, -b), drawdownPct);
  const figures: Figure[] = [
    { label: `Equity, ${currency}`, value: fixed(equity, 2), note: `from ${fixed(capital)}` },
    {
      label: 'Return',
      value: `${signed(100 * (equity / capital - 1))}%`,
      note: `buy and hold ${held ? `${signed(100 * (held / capital - 1))}%` : NONE}`,
    },
    { label: 'Drawdown', value: percent(drawdownPct, 1), note: `worst ${percent(worst, 1)}` },
    {
      label: 'Risk at the stops',
      value: percent(openRiskPct, 2),
      note: maxOpenRiskPct === null ? 'of equity, with no cap' : `of equity, cap ${maxOpenRiskPct}%`,
    },
    {
      label: 'Closed trades',
      value: fixed(trades.count),
      note:
        trades.meanR === null
          ? 'none yet'
          : `${percent((100 * trades.wins) / trades.count)} won, mean ${signed(trades.meanR)}R`,
    },
    { label: 'Hold rate', value: percent(holdRatePct), note: `of ${counted(decisions, 'decision')}` },
  ];
  if (spendToday)
    figures.push({
      label: 'Models today',
      value: dollars(spendToday.costUsd),
      note: `of ${dollars(spendToday.limitUsd)}`,
    });
  return figures;
}

function firstSteps(): HTMLElement {
  const steps = [
    '`tribunal debate` holds one debate now, on live prices.',
    '`tribunal run` keeps to the schedule and watches open positions.',
    '`tribunal demo` writes a report on a simulated market, with no key or network.',
  ];
  return card(
    'No decisions yet',
    null,
    el(
      'ul',
      'steps',
      steps.map((step) => el('li', '', message(step))),
    ),
    el(
      'p',
      'note',
      message(
        'Use the same `--config` and `--data-dir` as for this dashboard. A debate shows here as soon as it starts.',
      ),
    ),
  );
}

export function findingsCard({ overview: { findings } }: Model): Child {
  return (
    findings.length > 0 &&
    card(
      'Findings',
      null,
      el(
        'ul',
        'steps',
        findings.map((finding) => el('li', '', message(finding))),
      ),
    )
  );
}

export function overviewView(model: Model): View {
  const [above, positions, latest] = [el('div', 'stack'), el('div', 'stack'), el('div', 'stack')];
  const panels = [marketPanel(model), equityPanel(model)];
  // One coin's chart says little about a basket.
  if (model.overview.symbols.length > 1) panels.reverse();
  return {
    element: el('div', 'stack', above, panels[0]?.element, positions, panels[1]?.element, latest),
    refresh() {
      const { overview, rows } = model;
      const figures = overview.figures.length > 0 ? overview.figures : accountFigures(model);
      fill(above, rows.length === 0 && overview.mode !== 'report' && firstSteps(), tiles(figures), findingsCard(model));
      fill(positions, positionsCard(overview));
      const all = el('a', { href: '#decisions' }, 'All decisions');
      fill(latest, rows.length > 0 && card('Latest decisions', all, decisionTable(model, rows.slice(0, LATEST))));
      for (const panel of panels) panel.refresh();
    },
    dispose() {
      for (const panel of panels) panel.dispose?.();
    },
  };
}
