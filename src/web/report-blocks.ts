import { gzipSync } from 'node:zlib';
import type { CallRecord } from '../domain/debate/usage.js';
import type { Decision } from '../domain/records/decision.js';
import { toColumns } from './columns.js';
import type { BlockKind } from './page-data.js';

/** Enough for gzip to find what repeats, and few enough to unpack between a click and the next frame or two. */
const DEBATES_A_BLOCK = 250;
const PROMPTED_DEBATES_A_BLOCK = 25;

/** Values as an inert element that the page unpacks when it needs them. Base64 cannot close a tag, whatever it holds. */
export function block(kind: BlockKind, values: readonly unknown[], from = '', to = from): string {
  const packed = gzipSync(JSON.stringify(toColumns(values))).toString('base64');
  return `<script type="application/gzip" data-kind="${kind}" data-from="${from}" data-to="${to}">${packed}</script>`;
}

function batches<T>(items: readonly T[], size: number): T[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, index) =>
    items.slice(index * size, (index + 1) * size),
  );
}

export interface DebateBlocks {
  blocks: string[];
  /** How many decisions lost their debate, and how many their prompts, to the size limit. */
  leftOut: Record<'debates' | 'calls', number>;
}

/** Debates and prompts, for as long as they fit: the decisions that traded before the holds, and newer before older. */
export function debateBlocks(
  newestFirst: readonly Decision[],
  calls: readonly CallRecord[],
  maxBytes: number,
): DebateBlocks {
  const callsOf = new Map<string, CallRecord[]>();
  for (const call of calls) callsOf.set(call.decisionId, [...(callsOf.get(call.decisionId) ?? []), call]);
  const result: DebateBlocks = { blocks: [], leftOut: { debates: 0, calls: 0 } };
  let room = maxBytes;

  function add(kind: 'debates' | 'calls', decisions: readonly Decision[], size: number): void {
    for (const batch of batches(decisions, size)) {
      const values = kind === 'debates' ? batch : batch.flatMap(({ id }) => callsOf.get(id) ?? []);
      const packed = room > 0 ? block(kind, values, batch.at(-1)?.id, batch[0]?.id) : '';
      room -= packed.length;
      if (room > 0) result.blocks.push(packed);
      else result.leftOut[kind] += batch.length;
    }
  }

  const traded = newestFirst.filter(({ action }) => action.kind !== 'hold');
  const held = newestFirst.filter(({ action }) => action.kind === 'hold');
  const prompted = (decisions: Decision[]): Decision[] => decisions.filter(({ id }) => callsOf.has(id));
  add('debates', traded, DEBATES_A_BLOCK);
  add('debates', held, DEBATES_A_BLOCK);
  add('calls', prompted(traded), PROMPTED_DEBATES_A_BLOCK);
  add('calls', prompted(held), PROMPTED_DEBATES_A_BLOCK);
  return result;
}
