export type Child = Node | string | null | undefined | false | readonly Child[];
type Attributes = Record<string, string | number | undefined>;

function flat(children: readonly Child[]): (Node | string)[] {
  return children.flatMap((child) => (Array.isArray(child) ? flat(child) : child ? [child as Node | string] : []));
}

function made<E extends Element>(element: E, attributes: string | Attributes, children: Child[]): E {
  for (const [name, value] of Object.entries(typeof attributes === 'string' ? { class: attributes } : attributes)) {
    if (value !== undefined && value !== '') element.setAttribute(name, String(value));
  }
  element.append(...flat(children));
  return element;
}

/** The one way that the page is built. A string child becomes a text node, so stored text can never be markup. */
export function el<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  classOrAttributes: string | Attributes = '',
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  return made(document.createElement(tag), classOrAttributes, children);
}

export function svg(tag: string, attributes: Attributes, ...children: Child[]): SVGElement {
  return made(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

export function button(attributes: Attributes, label: Child, onClick: () => void): HTMLButtonElement {
  const element = el('button', { type: 'button', ...attributes }, label);
  element.addEventListener('click', onClick);
  return element;
}

/** Replaces an element's content. Keyboard focus stays on the same link or `data-key`, if it is still there. */
export function fill(parent: Element, ...children: Child[]): void {
  const keyOf = (element: Element): string | null => element.getAttribute('data-key') ?? element.getAttribute('href');
  const focused = document.activeElement;
  const key = focused && parent.contains(focused) ? keyOf(focused) : null;
  parent.replaceChildren(...flat(children));
  if (key === null) return;
  const candidates = [...parent.querySelectorAll<HTMLElement>('[data-key], [href]')];
  candidates.find((element) => keyOf(element) === key)?.focus({ preventScroll: true });
}
