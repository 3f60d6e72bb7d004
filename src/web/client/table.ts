import { button, type Child, el, fill } from './dom.js';
import { fixed } from './format.js';
import { debateHref } from './route.js';
import { empty } from './widgets.js';

const ROWS_A_PAGE = 50;

export interface Column<T> {
  title: string;
  cell(item: T): Child;
  /** `num` aligns to the right, `wide` is left out on a phone, and `grow` takes the spare width. */
  style?: string;
}

/** With `debateOf`, the first cell is a link to that decision's debate, and a click anywhere on the row follows it. */
export function table<T>(
  label: string,
  columns: readonly Column<T>[],
  items: readonly T[],
  debateOf?: (item: T) => string,
): HTMLElement {
  const rows = items.map((item) => {
    const href = debateOf && debateHref(debateOf(item));
    const cells = columns.map(({ cell, style }, index) =>
      el('td', style, href && index === 0 ? el('a', { href }, cell(item)) : cell(item)),
    );
    const row = el('tr', href && 'linked', cells);
    if (href) row.addEventListener('click', () => location.assign(href));
    return row;
  });
  const head = el(
    'tr',
    '',
    columns.map(({ title, style }) => el('th', { scope: 'col', class: style }, title)),
  );
  return el('div', 'scroll', el('table', { 'aria-label': label }, el('thead', '', head), el('tbody', '', rows)));
}

export interface Pager<T> {
  element: HTMLElement;
  show(items: readonly T[]): void;
  rewind(): void;
}

/** Draws one page of a list at a time, so its length costs nothing. */
export function pager<T>(nothing: string, draw: (items: readonly T[]) => Child): Pager<T> {
  const element = el('div');
  let start = 0;

  function show(items: readonly T[]): void {
    const lastStart = ROWS_A_PAGE * Math.floor(Math.max(0, items.length - 1) / ROWS_A_PAGE);
    start = Math.min(start, lastStart);
    const end = Math.min(items.length, start + ROWS_A_PAGE);
    const turn = (label: string, to: number): HTMLElement =>
      button({ 'data-key': label, 'aria-disabled': String(to === start) }, label, () => {
        start = to;
        show(items);
      });
    const controls = el(
      'div',
      'pager',
      el('span', 'muted', `${fixed(start + 1)}–${fixed(end)} of ${fixed(items.length)}`),
      turn('Newest', 0),
      turn('Newer', Math.max(0, start - ROWS_A_PAGE)),
      turn('Older', Math.min(lastStart, start + ROWS_A_PAGE)),
      turn('Oldest', lastStart),
    );
    fill(element, items.length === 0 ? empty(nothing) : draw(items.slice(start, end)), lastStart > 0 && controls);
  }

  return {
    element,
    show,
    rewind() {
      start = 0;
    },
  };
}
