import type { Snapshot } from '../../../domain/market/snapshot.js';
import type { Decision } from '../../../domain/records/decision.js';
import { type Child, el } from '../dom.js';
import { amount, dateTime } from '../format.js';
import { type Column, table } from '../table.js';
import { card, disclosure, prose } from '../widgets.js';

function factTable({ facts, knownAt, closeTime }: Snapshot, meanings: Record<string, string>): HTMLElement {
  const columns: Column<[string, number]>[] = [
    { title: 'Fact', cell: ([name]) => el('code', '', name) },
    { title: 'Value', cell: ([, value]) => amount(value), style: 'num' },
    { title: 'Meaning', cell: ([name]) => meanings[name], style: 'wide wraps' },
    {
      title: 'Known at',
      cell: ([name]) => dateTime(knownAt[name as keyof typeof knownAt] ?? closeTime),
      style: 'wide num',
    },
  ];
  return table('Facts', columns, Object.entries(facts));
}

export function evidenceCard({ briefing }: Decision, meanings: Record<string, string>): Child {
  if (!briefing) return null;
  const { snapshot, position } = briefing;
  const { headlines, facts } = snapshot;
  const missing = Object.entries(snapshot.missing);
  return card(
    'What the agents saw',
    null,
    disclosure('facts', `Facts (${Object.keys(facts).length})`, factTable(snapshot, meanings)),
    headlines.length > 0 &&
      disclosure(
        'headlines',
        `Headlines (${headlines.length})`,
        headlines.map(({ time, title, source }) =>
          el('div', '', prose(title), el('small', 'prose muted', `${dateTime(time)} · ${source}`)),
        ),
      ),
    position && disclosure('position', 'Why the position was opened', prose(position.reason)),
    missing.length > 0 &&
      disclosure(
        'missing',
        `Feeds that gave nothing (${missing.length})`,
        missing.map(([feed, why]) => prose(`${feed}: ${why}`)),
      ),
  );
}
