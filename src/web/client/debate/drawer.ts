import { messageOf } from '../../../domain/errors.js';
import type { Debate } from '../../page-data.js';
import { button, el, fill } from '../dom.js';
import type { Model } from '../model.js';
import { currentRoute, debateHref } from '../route.js';
import { empty, message } from '../widgets.js';
import { debateSections } from './sections.js';

export interface Drawer {
  element: HTMLElement;
  /** Opens a decision's debate, or closes the drawer. */
  show(id: string | null): Promise<void>;
  /** Brings an open debate up to date. */
  refresh(): Promise<void>;
}

export function createDrawer(model: Model): Drawer {
  const title = el('h2', { id: 'debate-title' });
  const body = el('div', { class: 'body stack', tabindex: -1, autofocus: 'autofocus' });
  let openId: string | null = null;
  let debate: Debate | null = null;
  let drawn = '';
  let request = 0;

  const neighbour = (step: number): string | undefined => {
    const index = model.rows.findIndex(({ id }) => id === openId);
    return index < 0 ? undefined : model.rows[index + step]?.id;
  };
  const stepper = (label: string, face: string, step: number): HTMLElement =>
    button({ class: 'icon', 'aria-label': label, title: label }, face, () => {
      const id = neighbour(step);
      if (id) location.replace(debateHref(id));
    });
  const [older, newer] = [stepper('Older decision', '‹', 1), stepper('Newer decision', '›', -1)];
  const close = button({ class: 'icon', 'aria-label': 'Close', title: 'Close (Esc)' }, '×', () => element.close());
  const element = el(
    'dialog',
    { 'aria-labelledby': 'debate-title' },
    el('header', '', title, older, newer, close),
    body,
  );
  element.addEventListener('click', ({ target }) => target === element && element.close());
  element.addEventListener('close', () => {
    if (!element.open && currentRoute().id) location.assign(`#${currentRoute().view}`);
  });

  async function refresh(): Promise<void> {
    const id = openId;
    if (id === null) return;
    const own = ++request;
    older.ariaDisabled = String(!neighbour(1));
    newer.ariaDisabled = String(!neighbour(-1));
    const read = debate?.heard === null ? debate : await model.source.debate(id).catch(messageOf);
    if (own !== request || id !== openId) return;
    if (typeof read === 'string' || read === null) {
      const missing = model.source.pulse ? 'This account has no such decision.' : 'This debate is not in the report.';
      if (!debate) fill(body, empty(message(read ?? missing)));
      return;
    }
    debate = read;
    const row = model.rows.find((each) => each.id === id);
    const trade = model.overview.trades.find((each) => each.id === id);
    const running = model.running.some((each) => each.id === id);
    const state = JSON.stringify([id, read.heard, running, row, trade?.exitTime]);
    if (state === drawn) return;
    drawn = state;
    const opened = [...body.querySelectorAll<HTMLElement>('details[open] > summary')].map(({ dataset }) => dataset.key);
    fill(title, `#${id}`, el('span', 'muted', ` ${read.decision.symbol}`));
    fill(body, debateSections(model, read, { row, trade, running }));
    for (const summary of body.querySelectorAll('summary')) {
      if (opened.includes(summary.dataset.key)) summary.parentElement?.toggleAttribute('open', true);
    }
  }

  async function show(id: string | null): Promise<void> {
    if (id === openId) return;
    openId = id;
    debate = null;
    drawn = '';
    if (id === null) return element.close();
    fill(title, `#${id}`);
    fill(body, empty('Loading…'));
    if (!element.open) element.showModal();
    await refresh();
  }

  return { element, show, refresh };
}
