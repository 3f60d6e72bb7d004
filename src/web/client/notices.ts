import { ROLES } from '../../domain/debate/roles.js';
import type { Overview, Pulse } from '../page-data.js';
import { type Child, el } from './dom.js';
import { nameOf } from './labels.js';
import type { Model } from './model.js';
import { debateHref } from './route.js';
import { message } from './widgets.js';

const MOST_RUNS_SHOWN = 4;

function runningNotice({ id, symbol, heard }: Pulse['running'][number]): HTMLElement {
  const roles = ROLES.map((role) => {
    const done = heard.includes(role === 'judge' ? 'verdict' : role);
    return el('span', done ? 'done' : '', done && '✓ ', nameOf(role));
  });
  const title = el('strong', '', `#${id} on ${symbol} is being debated`);
  return el('a', { class: 'notice running', href: debateHref(id) }, title, el('span', 'progress', roles));
}

/** On a phone, a long report's warnings would fill the screen. An account's alarms are never folded. */
function warningsNotice({ warnings, mode }: Overview): Child {
  if (warnings.length === 0) return null;
  const list = el(
    'ul',
    'notice warn',
    warnings.map((warning) => el('li', '', message(warning))),
  );
  const folds = mode === 'report' && warnings.length > 2 && matchMedia('(max-width: 760px)').matches;
  return folds
    ? el('details', 'warnings', el('summary', 'notice warn', `${warnings.length} warnings about these figures`), list)
    : list;
}

/** What stands above every view: a lost connection, warnings, and debates in progress. */
export function notices({ problem, overview, running }: Model): Child {
  const others = running.length - MOST_RUNS_SHOWN;
  return [
    problem && el('p', 'notice bad', 'This page may be out of date. ', message(problem)),
    warningsNotice(overview),
    running.slice(0, MOST_RUNS_SHOWN).map(runningNotice),
    others > 0 && el('p', 'notice', `And ${others} more.`),
  ];
}
