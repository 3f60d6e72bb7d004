import { REGIMES } from '../../domain/market/snapshot.js';
import type { CallScore } from '../../domain/scoring/call-totals.js';
import type { Scoreboard } from '../../domain/scoring/scoreboard.js';
import { paint } from '../output.js';
import { tableLines } from '../table.js';

function scoreCell(score: CallScore | undefined): string {
  return score ? `${score.hitRatePct.toFixed(0)}% / ${score.brier.toFixed(2)}` : '-';
}

function agentLines({ agents }: Scoreboard): string[] {
  const regimes = REGIMES.filter((regime) => agents.some(({ byRegime }) => byRegime[regime]));
  return tableLines(
    ['Hit rate / Brier', 'Calls', 'All', ...regimes],
    agents.map((score) => [
      score.agent,
      String(score.calls),
      scoreCell(score),
      ...regimes.map((regime) => scoreCell(score.byRegime[regime])),
    ]),
  );
}

function gateLines({ gates }: Scoreboard): string[] {
  const rows = gates
    .filter(({ trades }) => trades > 0)
    .map(({ code, held, trades, savedR, costR }) => [
      code,
      String(held),
      String(trades),
      `${savedR.toFixed(1)}R`,
      `${costR.toFixed(1)}R`,
    ]);
  return rows.length === 0 ? [] : ['', ...tableLines(['Gate', 'Held', 'Shadow trades', 'Saved', 'Cost'], rows)];
}

/** The scoreboard as `status` prints it. */
export function scoreboardText(scoreboard: Scoreboard): string {
  const { decisions, scored, waiting, holdRatePct, horizonHours, agents, shadows } = scoreboard;
  const title = paint('bold', 'Scoreboard');
  if (holdRatePct === null)
    return `${title}\n  No decisions yet. Each is scored ${horizonHours} hours after it is made.`;
  const counts = `${decisions} decision${decisions === 1 ? '' : 's'}, ${holdRatePct.toFixed(0)}% holds.`;
  const lines = [`${counts} Scored after ${horizonHours} hours: ${scored}, with ${waiting} waiting.`];
  if (agents.length > 0) lines.push(...shadows.map(({ sentence }) => sentence), '', ...agentLines(scoreboard));
  lines.push(...gateLines(scoreboard));
  return [title, ...lines.map((line) => line && `  ${line}`)].join('\n');
}
