import type { CallRecord } from '../../domain/debate/usage.js';
import type { Decision } from '../../domain/records/decision.js';
import { fromColumns } from '../columns.js';
import type { BlockKind, Chart, EquityPoint, Overview, Row, Source } from '../page-data.js';
import { compareIds } from './route.js';

const BLOCKS_KEPT = 4;
const unpacked = new Map<HTMLElement, Promise<unknown[]>>();

async function unpack(block: HTMLElement): Promise<unknown[]> {
  const bytes = Uint8Array.from(atob(block.textContent ?? ''), (character) => character.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip'));
  return fromColumns(await new Response(stream).json());
}

/** The values in the blocks of one kind whose range holds `key`. */
async function read<T>(kind: BlockKind, key = ''): Promise<T[]> {
  const blocks = [...document.querySelectorAll<HTMLElement>(`script[data-kind="${kind}"]`)].filter(
    ({ dataset: { from = '', to = '' } }) => compareIds(from, key) <= 0 && compareIds(key, to) <= 0,
  );
  const lists = blocks.map((block) => {
    const values = unpacked.get(block) ?? unpack(block);
    unpacked.delete(block);
    unpacked.set(block, values);
    return values;
  });
  for (const block of [...unpacked.keys()].slice(0, -BLOCKS_KEPT)) unpacked.delete(block);
  return (await Promise.all(lists)).flat() as T[];
}

export function isReport(): boolean {
  return document.querySelector('script[data-kind]') !== null;
}

export const fileSource: Source = {
  overview: async () => (await read<Overview>('overview'))[0] as Overview,
  equity: () => read<EquityPoint>('equity'),
  rows: async () => ({ rows: await read<Row>('rows'), more: false }),
  chart: async (symbol) => (await read<Chart>('chart', encodeURIComponent(symbol)))[0] as Chart,
  async debate(id) {
    const decision = (await read<Decision>('debates', id)).find((each) => each.id === id);
    return decision ? { decision, heard: null } : null;
  },
  async calls(id) {
    const calls = (await read<CallRecord>('calls', id)).filter(({ decisionId }) => decisionId === id);
    return calls.length > 0 ? calls : null;
  },
};
