import type { CalibrationBin, CallScore } from '../../../domain/scoring/call-totals.js';
import type { AgentScore, GateScore, Scoreboard } from '../../../domain/scoring/scoreboard.js';
import { calibrationChart } from '../charts/calibration-chart.js';
import { type Child, el, fill } from '../dom.js';
import { counted, fixed, NONE, percent, signed, words } from '../format.js';
import { nameOf, type Tone } from '../labels.js';
import type { Model, View } from '../model.js';
import { type Column, table } from '../table.js';
import { badge, card, empty, gain, meter, note } from '../widgets.js';

type Shadow = Scoreboard['shadows'][number];

const FINDINGS: Record<Shadow['finding'], [string, Tone]> = {
  too_early: ['Too early', 'plain'],
  same: ['No difference', 'plain'],
  could_be_luck: ['Could be luck', 'warn'],
  ahead: ['Ahead', 'good'],
  behind: ['Behind', 'bad'],
};

function leadCard({ rival, finding, leadBps, calls, periods, periodDays, sentence }: Shadow): HTMLElement {
  return card(
    `Judge against ${rival === 'vote' ? 'the analysts’ vote' : 'rules'}`,
    badge(...FINDINGS[finding]),
    el(
      'p',
      'lead',
      el('strong', '', calls > 0 ? signed(leadBps, 1) : NONE),
      el('span', 'muted', ' bps a call, before costs'),
    ),
    note(
      sentence,
      calls > 0 && ` From ${counted(calls, 'call')} in ${counted(periods, 'period')} of ${periodDays} days.`,
    ),
  );
}

function regimeCell(score: CallScore | undefined): Child {
  return score
    ? el(
        'span',
        { title: counted(score.calls, 'call') },
        percent(score.hitRatePct),
        el('span', 'muted', ` / ${fixed(score.brier, 2)}`),
      )
    : NONE;
}

function agentsCard({ agents, scored, horizonHours }: Scoreboard): HTMLElement {
  const regimes = (['TRENDING', 'RANGING', 'VOLATILE', 'UNCLEAR'] as const).filter((regime) =>
    agents.some(({ byRegime }) => byRegime[regime]),
  );
  const columns: Column<AgentScore>[] = [
    {
      title: 'Agent',
      cell: ({ agent }) => [
        nameOf(agent),
        (agent === 'vote' || agent === 'rules') && el('span', 'muted wide', ' (shadow)'),
      ],
    },
    { title: 'Calls', cell: ({ calls }) => fixed(calls), style: 'num' },
    { title: 'Holds', cell: ({ holdRatePct }) => percent(holdRatePct), style: 'num wide' },
    { title: 'Hit rate', cell: ({ hitRatePct }) => [meter(hitRatePct / 100), percent(hitRatePct, 1)], style: 'num' },
    { title: 'Brier', cell: ({ brier }) => fixed(brier, 3), style: 'num' },
    ...regimes.map((regime) => ({
      title: words(regime),
      cell: ({ byRegime }: AgentScore) => regimeCell(byRegime[regime]),
      style: 'num',
    })),
  ];
  return card(
    'Agents',
    el('span', 'muted', `${counted(scored, 'decision')} scored`),
    agents.length === 0
      ? empty(`No call has been scored yet. Each is scored ${horizonHours} hours after it is made.`)
      : [
          table('Agents', columns, agents),
          note(
            `Calls are scored on the price ${horizonHours} hours later, and guessing hits about half. Brier is lower when confidence is honest: always saying 50 scores 0.25. Regimes show hit rate / Brier.`,
          ),
        ],
  );
}

function calibrationCard({ calibration }: Scoreboard): HTMLElement {
  const columns: Column<CalibrationBin>[] = [
    { title: 'Confidence', cell: ({ from }) => `${from}–${from === 90 ? 100 : from + 9}` },
    { title: 'Calls', cell: ({ calls }) => fixed(calls), style: 'num' },
    { title: 'Said', cell: ({ meanConfidence }) => percent(meanConfidence), style: 'num' },
    { title: 'Was right', cell: ({ hitRatePct }) => percent(hitRatePct), style: 'num' },
  ];
  return card(
    'Calibration',
    null,
    calibration.length === 0
      ? empty('The judge has no scored BUY or SELL yet.')
      : [
          calibrationChart(calibration),
          table('Calibration', columns, calibration),
          note('The judge’s BUY and SELL calls. Points under the dashed line are overconfident.'),
        ],
  );
}

function gatesCard({ gates }: Scoreboard): HTMLElement {
  const ifTraded = (cell: (gate: GateScore) => Child) => (gate: GateScore) => (gate.trades > 0 ? cell(gate) : NONE);
  const columns: Column<GateScore>[] = [
    { title: 'Why it held', cell: ({ code }) => nameOf(code), style: 'wraps' },
    { title: 'Holds', cell: ({ held }) => fixed(held), style: 'num' },
    {
      title: 'Move forgone',
      cell: ({ meanForgonePct: move }) => (move === null ? NONE : `${signed(move)}%`),
      style: 'num wide',
    },
    { title: 'Followed', cell: ifTraded(({ trades }) => fixed(trades)), style: 'num wide' },
    { title: 'Saved', cell: ifTraded(({ savedR }) => `${fixed(savedR, 1)}R`), style: 'num' },
    { title: 'Cost', cell: ifTraded(({ costR }) => `${fixed(costR, 1)}R`), style: 'num' },
    { title: 'Net', cell: ifTraded(({ savedR, costR }) => gain(savedR - costR, 'R', 1)), style: 'num' },
  ];
  return card(
    'Gates',
    null,
    gates.length === 0
      ? empty('Nothing has been held yet.')
      : [
          table('Gates', columns, gates),
          note(
            'A refused entry is followed as if it had been taken, one at a time for each gate and symbol. R is the amount at risk. Move forgone is the mean move to the horizon that the holds stayed out of.',
          ),
        ],
  );
}

export function scoresView(model: Model): View {
  const element = el('div', 'stack');
  return {
    element,
    refresh() {
      const { scoreboard } = model.overview;
      fill(
        element,
        el('div', 'halves', scoreboard.shadows.map(leadCard)),
        agentsCard(scoreboard),
        el('div', 'halves ragged', calibrationCard(scoreboard), gatesCard(scoreboard)),
      );
    },
  };
}
