import { button, type Child, svg } from './dom.js';

const root = document.documentElement;
const prefersDark = matchMedia('(prefers-color-scheme: dark)');

/** A browser may deny storage to a file. The choice then lasts until the page is closed. */
function stored(name: string, value?: string): string | null {
  try {
    if (value !== undefined) localStorage.setItem(`tribunal.${name}`, value);
    return localStorage.getItem(`tribunal.${name}`);
  } catch {
    return null;
  }
}

export function applyTheme(): void {
  root.dataset.theme = stored('theme') ?? (prefersDark.matches ? 'dark' : 'light');
}

function icon(...shapes: Child[]): SVGElement {
  return svg('svg', { viewBox: '0 0 16 16', width: 16, height: 16, 'aria-hidden': 'true' }, shapes);
}

/** The switches for the theme and for the colour of a rise. Charts are canvases, so `onChange` must redraw them. */
export function preferenceButtons(redUp: boolean, onChange: () => void): HTMLElement[] {
  root.dataset.rise = stored('rise') ?? (redUp ? 'red' : 'green');

  const toggle = (name: string, [on, off]: [string, string], label: string, face: SVGElement): HTMLElement => {
    const element = button({ class: 'icon', 'aria-label': label, title: label }, face, () => {
      root.dataset[name] = root.dataset[name] === on ? off : on;
      stored(name, root.dataset[name]);
      show();
      onChange();
    });
    const show = (): void => element.setAttribute('aria-pressed', String(root.dataset[name] === on));
    show();
    return element;
  };

  return [
    toggle(
      'rise',
      ['red', 'green'],
      'Red for a rise',
      icon(
        svg('path', { class: 'up', d: 'M4.5 1 9 8H0z', fill: 'currentColor' }),
        svg('path', { class: 'down', d: 'M11.5 15 7 8h9z', fill: 'currentColor' }),
      ),
    ),
    toggle(
      'theme',
      ['dark', 'light'],
      'Dark theme',
      icon(
        svg('circle', { cx: 8, cy: 8, r: 6.5, fill: 'none', stroke: 'currentColor', 'stroke-width': 1.5 }),
        svg('path', { d: 'M8 1.5a6.5 6.5 0 0 1 0 13z', fill: 'currentColor' }),
      ),
    ),
  ];
}
