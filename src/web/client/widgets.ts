import type { Signal } from '../../domain/debate/roles.js';
import type { RegimeName } from '../../domain/market/snapshot.js';
import type { Side } from '../../domain/risk/action.js';
import type { Figure } from '../page-data.js';
import { type Child, el } from './dom.js';
import { NONE, signed, words } from './format.js';
import { type Tone, toneOf } from './labels.js';

export function badge(text: string, tone: Tone = 'plain'): HTMLElement {
  return el('span', `badge ${tone}`, text);
}

export function signalBadge(signal: Signal): HTMLElement {
  return badge(signal, ({ BUY: 'up', SELL: 'down', HOLD: 'plain' } as const)[signal]);
}

export function sideBadge(side: Side): HTMLElement {
  return badge(words(side), side === 'long' ? 'up' : 'down');
}

export function regimeLabel(regime: RegimeName | null): Child {
  return regime ? el('span', `key ${regime.toLowerCase()}`, words(regime)) : NONE;
}

export function gain(value: number | string | null, unit = '', digits = 2): Child {
  return value === null ? NONE : el('span', toneOf(Number(value).toFixed(digits)), signed(value, digits) + unit);
}

/** A bar for a share from 0 to 1. It only repeats a number that stands beside it. */
export function meter(share: number, tone: Tone = 'accent'): HTMLElement {
  const bar = el('span', tone);
  bar.style.width = `${100 * Math.max(0, Math.min(1, share))}%`;
  return el('span', { class: 'meter', 'aria-hidden': 'true' }, bar);
}

export function card(title: string, aside: Child, ...body: Child[]): HTMLElement {
  return el('section', 'card', el('header', '', el('h2', '', title), aside && el('div', 'aside', aside)), body);
}

export function note(...text: Child[]): HTMLElement {
  return el('p', 'note', text);
}

export function empty(...text: Child[]): HTMLElement {
  return el('p', 'empty', text);
}

/** Text from a model, a feed or a person, with its line breaks, and kept from reordering what stands around it. */
export function prose(text: string): HTMLElement {
  return el('p', 'prose', text);
}

/** A message of Tribunal's own, in which commands stand between backticks. */
export function message(text: string): Child {
  return text.split('`').map((part, index) => (index % 2 ? el('code', '', part) : part));
}

/** A value with a sign is coloured as a gain or a loss, unless the figures are `costs`. */
export function tiles(figures: readonly Figure[], costs = false): HTMLElement {
  const tile = ({ label, value, note }: Figure): HTMLElement => {
    const tone = value.startsWith('+') ? 'up' : /^[-−]\d/.test(value) ? 'down' : '';
    return el(
      'div',
      '',
      el('dt', '', label),
      el('dd', costs ? 'value' : `value ${tone}`, value),
      note && el('dd', 'muted', note),
    );
  };
  return el('dl', 'tiles', figures.map(tile));
}

/** Names over values, in a grid. A pair without a value is left out. */
export function pairs(entries: readonly [string, Child][]): HTMLElement {
  const shown = entries.filter(([, value]) => value);
  return el(
    'dl',
    'pairs',
    shown.map(([name, value]) => el('div', '', el('dt', '', name), el('dd', '', value))),
  );
}

export function disclosure(key: string, summary: Child, ...body: Child[]): HTMLDetailsElement {
  return el('details', '', el('summary', { 'data-key': key }, summary), el('div', 'folded', body));
}

export function select(
  label: string,
  options: readonly [string, string][],
  onChange: (value: string) => void,
): HTMLSelectElement {
  const element = el(
    'select',
    { 'aria-label': label },
    options.map(([value, text]) => new Option(text, value)),
  );
  element.addEventListener('change', () => onChange(element.value));
  return element;
}
