import { createHash } from 'node:crypto';
import * as z from 'zod';
import { messageOf } from '../../domain/errors.js';
import type { Collection, Store } from '../../ports/store.js';
import type { Note } from './note.js';
import type { Ranker } from './search-notes.js';

export interface VectorParts {
  embed(texts: string[]): Promise<number[][]>;
  /** Whatever tells this model's vectors from another's. */
  model: string;
  store: Store;
  warn(line: string): void;
}

/** A block of vectors, in base64, keyed by a hash of the model and the texts. */
const VECTORS: Collection<string[]> = { name: 'vector', format: 1, schema: z.array(z.string()), keepDays: 90 };

/** 32 vectors of 8,192 dimensions still fit one stored item. */
const MAX_BLOCK = 32;
/** How long a search spends on vectors that it does not have yet. A large library is finished by later searches. */
const PATIENCE_MS = 10_000;
const REST_AFTER_FAILURE_MS = 5 * 60_000;
const MAX_QUERIES_KEPT = 200;

const hash = (text: string): string => createHash('sha256').update(text).digest('hex');

/** A byte a dimension, which changes cosines by far less than the gaps between notes. */
function pack(vector: number[]): string {
  const largest = vector.reduce((most, value) => Math.max(most, Math.abs(value)), Number.MIN_VALUE);
  return Buffer.from(Int8Array.from(vector, (value) => Math.round((value / largest) * 127)).buffer).toString('base64');
}

/** Leaves out the query's own length, which is the same for every note. */
function closeness(note: Int8Array, query: Int8Array): number {
  let [product, squares] = [0, 0];
  for (let i = 0; i < note.length; i++) {
    const value = note[i] as number;
    product += value * (query[i] ?? 0);
    squares += value * value;
  }
  return product / Math.sqrt(squares || 1);
}

/** Blocks end where the text says, not at fixed counts, so that a new note leaves most blocks as they were. */
function blocksOf(notes: Note[]): string[][] {
  const blocks: string[][] = [[]];
  for (const { topic, text } of notes) {
    const block = blocks.at(-1) as string[];
    block.push(`${topic}: ${text}`);
    if (block.length === MAX_BLOCK || hash(text).startsWith('0')) blocks.push([]);
  }
  return blocks.filter((block) => block.length > 0);
}

export function vectorRanker({ embed, model, store, warn }: VectorParts): Ranker {
  const noteVectors: Int8Array[] = [];
  /** Promises, because all five analysts ask the same question at once. */
  const queries = new Map<string, Promise<Int8Array[]>>();
  let waiting: string[][] | undefined;
  let loading: Promise<void> | undefined;
  let restUntil = 0;

  async function vectorsOf(texts: string[]): Promise<Int8Array[]> {
    const key = hash(JSON.stringify([model, texts]));
    let packed = (await store.get(VECTORS, key))?.value;
    if (!packed) {
      packed = (await embed(texts)).map(pack);
      if (packed.length !== texts.length) throw new Error('The embeddings model skipped a text.');
      await store.set(VECTORS, key, packed);
    }
    return packed.map((vector) => new Int8Array(Buffer.from(vector, 'base64')));
  }

  async function load(blocks: string[][]): Promise<void> {
    const until = performance.now() + PATIENCE_MS;
    while (blocks[0] && performance.now() < until) {
      noteVectors.push(...(await vectorsOf(blocks[0])));
      blocks.shift();
    }
  }

  return async (notes, query) => {
    if (performance.now() < restUntil) return [];
    try {
      waiting ??= blocksOf(notes);
      loading ??= load(waiting).finally(() => {
        loading = undefined;
      });
      await loading;
      if (waiting.length > 0) return [];
      if (queries.size >= MAX_QUERIES_KEPT) queries.clear();
      const pending = queries.get(query) ?? vectorsOf([query]);
      queries.set(query, pending);
      const asked = (await pending)[0] as Int8Array;
      return notes
        .map((note, index) => ({ note, score: closeness(noteVectors[index] as Int8Array, asked) }))
        .sort((a, b) => b.score - a.score)
        .map(({ note }) => note);
    } catch (error) {
      queries.delete(query);
      if (performance.now() >= restUntil) warn(`Searching the notes by keyword alone: ${messageOf(error)}`);
      restUntil = performance.now() + REST_AFTER_FAILURE_MS;
      return [];
    }
  };
}
