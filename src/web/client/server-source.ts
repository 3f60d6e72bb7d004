import type { Source } from '../page-data.js';

async function get<T>(name: string, query: Record<string, string> = {}): Promise<T> {
  const response = await fetch(`api/${name}?${new URLSearchParams(query)}`).catch(() => {
    throw new Error('The dashboard’s server does not answer. Is `tribunal dashboard` still running?');
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

export const serverSource: Source = {
  overview: () => get('overview'),
  equity: () => get('equity'),
  rows: (before) => get('rows', before ? { before } : {}),
  chart: (symbol, count) => get('chart', { symbol, count: String(count) }),
  debate: (id) => get('debate', { id }),
  calls: (id) => get('calls', { id }),
  pulse: () => get('pulse'),
};
