import type { Analysis, Report } from '../../../domain/debate/replies.js';
import { ANALYSTS, SIGNALS } from '../../../domain/debate/roles.js';
import type { Debate } from '../../page-data.js';
import { type Child, el } from '../dom.js';
import { amount } from '../format.js';
import { nameOf } from '../labels.js';
import { badge, card, meter, prose, signalBadge } from '../widgets.js';

function line(name: string, speaker: Child, vote: Child, ...said: Child[]): HTMLElement {
  return el(
    'li',
    '',
    el('div', 'who', el('strong', '', name), el('small', 'muted', speaker)),
    el('div', 'vote', vote),
    el('div', 'said', said),
  );
}

function reportLine(name: string, report: Report, first?: Analysis): HTMLElement {
  const { recommendation, confidence, reasoning, metadata, passages, speaker } = report;
  const revised =
    first && 'recommendation' in first && (first.recommendation !== recommendation || first.confidence !== confidence);
  const details = [
    ...Object.entries(metadata).flatMap(([key, value]) =>
      value === null ? [] : [`${nameOf(key)}: ${typeof value === 'number' ? amount(value) : value}`],
    ),
    ...passages.map((passage) => `Read: ${passage}`),
  ];
  return line(
    name,
    speaker,
    [signalBadge(recommendation), meter(confidence / 100, 'plain'), String(confidence)],
    prose(reasoning),
    revised && el('p', 'prose muted', `Revised from ${first.recommendation} ${first.confidence}: ${first.reasoning}`),
    details.length > 0 && el('small', 'prose muted', details.join(' · ')),
  );
}

export function votesCard({ decision, heard }: Debate): Child {
  const { analysts, firstAnalysts, guests, consensus } = decision;
  if (!analysts && !heard) return null;
  const lines = ANALYSTS.map((role) => {
    const analysis = heard && !heard.includes(role) ? undefined : analysts?.[role];
    if (!analysis) return line(nameOf(role), null, el('span', 'muted', 'Waiting…'));
    if ('recommendation' in analysis) return reportLine(nameOf(role), analysis, firstAnalysts?.[role]);
    return line(
      nameOf(role),
      null,
      badge('ABSENT', analysis.failed ? 'warn' : 'plain'),
      el('p', 'prose muted', analysis.absent),
    );
  });
  const tally = consensus && [
    el('span', 'muted', SIGNALS.map((signal) => `${consensus.votes[signal]} ${signal.toLowerCase()}`).join(' · ')),
    signalBadge(consensus.recommendation),
  ];
  return card(
    'Votes',
    tally,
    el(
      'ul',
      'votes',
      lines,
      guests.map((guest) => reportLine('Guest', guest)),
    ),
  );
}
