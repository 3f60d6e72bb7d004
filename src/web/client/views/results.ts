import type { Table } from '../../page-data.js';
import { el, fill } from '../dom.js';
import type { Model, View } from '../model.js';
import { table } from '../table.js';
import { card, note } from '../widgets.js';
import { findingsCard } from './overview.js';

function tableCard({ title, note: remark, columns, rows }: Table): HTMLElement {
  const shown = columns.map((heading, index) => {
    const isText = index === 0 || rows.some((row) => /\p{L}{4}/u.test(row[index] ?? ''));
    return { title: heading, cell: (row: string[]) => row[index], style: isText ? '' : 'num' };
  });
  return card(title, null, table(title, shown, rows), remark && note(remark));
}

/** A backtest's or a comparison's own tables, as the terminal prints them. */
export function resultsView(model: Model): View {
  const element = el('div', 'stack');
  return { element, refresh: () => fill(element, findingsCard(model), model.overview.tables.map(tableCard)) };
}
