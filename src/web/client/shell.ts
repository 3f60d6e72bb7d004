import { createDrawer } from './debate/drawer.js';
import { el, fill } from './dom.js';
import type { Tone } from './labels.js';
import type { Model, View } from './model.js';
import { notices } from './notices.js';
import { preferenceButtons } from './preferences.js';
import { currentRoute } from './route.js';
import { costsView } from './views/costs.js';
import { decisionsView } from './views/decisions.js';
import { overviewView } from './views/overview.js';
import { resultsView } from './views/results.js';
import { scoresView } from './views/scores.js';
import { tradesView } from './views/trades.js';
import { badge } from './widgets.js';

const VIEWS: Record<string, (model: Model) => View> = {
  Overview: overviewView,
  Results: resultsView,
  Decisions: decisionsView,
  Trades: tradesView,
  Scores: scoresView,
  Costs: costsView,
};

const MODE_TONES: Record<string, Tone> = { live: 'bad', demo: 'warn' };

function footer(): HTMLElement {
  const link = el(
    'a',
    { href: 'https://www.tradingview.com/', rel: 'noreferrer', target: '_blank' },
    'TradingView, Inc.',
  );
  return el(
    'footer',
    '',
    el('span', '', 'Times are UTC. Past results promise nothing.'),
    el('span', '', 'TradingView Lightweight Charts™, copyright © 2026 ', link),
  );
}

/** Builds the page around the model, and keeps it in step with the address. */
export function showPage(page: HTMLElement, model: Model): void {
  const { title, subtitle, mode, tables, redUp } = model.overview;
  const tabs = Object.entries(VIEWS)
    .filter(([name]) => name !== 'Results' || tables.length > 0)
    .map(([name, create]) => ({
      name: name.toLowerCase(),
      create,
      link: el('a', { href: `#${name.toLowerCase()}` }, name),
    }));
  const noticeBar = el('div', { class: 'notices', role: 'status' });
  const content = el('div');
  const drawer = createDrawer(model);
  let shown: { name: string; view: View } | undefined;

  function route(redraw: boolean): void {
    const { view: wanted, id } = currentRoute();
    const tab = tabs.find(({ name }) => name === wanted) ?? tabs[0];
    if (tab && (redraw || tab.name !== shown?.name)) {
      shown?.view.dispose?.();
      shown = { name: tab.name, view: tab.create(model) };
      for (const { link } of tabs) link.ariaCurrent = link === tab.link ? 'page' : null;
      fill(noticeBar, notices(model));
      fill(content, shown.view.element);
      shown.view.refresh();
      if (!redraw) scrollTo(0, 0);
    }
    void drawer.show(id);
  }

  document.title = `${title} · Tribunal`;
  fill(
    page,
    el(
      'header',
      'top',
      el('span', 'brand', 'Tribunal'),
      el(
        'nav',
        { 'aria-label': 'Views' },
        tabs.map(({ link }) => link),
      ),
      el(
        'div',
        'tools',
        preferenceButtons(redUp, () => shown?.view.dispose && route(true)),
      ),
    ),
    el(
      'main',
      '',
      el(
        'div',
        'title',
        el('h1', '', title),
        badge(mode.toUpperCase(), MODE_TONES[mode] ?? 'accent'),
        el('span', 'muted', subtitle),
      ),
      noticeBar,
      content,
    ),
    footer(),
    drawer.element,
  );
  addEventListener('hashchange', () => route(false));
  model.onChange = (what) => {
    fill(noticeBar, notices(model));
    if (what === 'records') shown?.view.refresh();
    void drawer.refresh();
  };
  route(false);
}
