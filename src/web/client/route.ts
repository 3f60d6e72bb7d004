/** The address holds the view and the open debate, as in `#decisions/20250711-001`, so both can be linked to. */
export function currentRoute(): { view: string; id: string | null } {
  const [, view = '', id] = /^#([a-z]*)(?:\/(\d{8}-\d{3,6})$)?/.exec(location.hash) ?? [];
  return { view: view || 'overview', id: id ?? null };
}

export function debateHref(id: string): string {
  return `#${currentRoute().view}/${id}`;
}

/** Ids are in time order when their counts are compared as numbers. */
export const compareIds = new Intl.Collator('en', { numeric: true }).compare;
