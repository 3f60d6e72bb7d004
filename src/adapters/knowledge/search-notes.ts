import type { Analyst } from '../../domain/debate/roles.js';
import type { Passage } from '../../ports/knowledge.js';
import type { Note } from './note.js';
import type { NoteIndex } from './note-index.js';

/** The notes nearest in meaning to the query, best first. It never throws: with no answer, it ranks nothing. */
export type Ranker = (notes: Note[], query: string) => Promise<Note[]>;

const CANDIDATES = 20;
/** Small, so that the best of either ranking beats a note that is only middling in both. */
const FUSION_OFFSET = 5;

/** Reciprocal rank fusion, which needs no common scale between BM25 scores and cosines. */
function fuse(rankings: Note[][]): Note[] {
  const scores = new Map<Note, number>();
  for (const ranking of rankings) {
    for (const [rank, note] of ranking.slice(0, CANDIDATES).entries()) {
      scores.set(note, (scores.get(note) ?? 0) + 1 / (FUSION_OFFSET + rank));
    }
  }
  return [...scores].sort((a, b) => b[1] - a[1]).map(([note]) => note);
}

export async function searchNotes(
  { notes, keywords }: NoteIndex,
  vectors: Ranker | undefined,
  { role, query, limit }: { role: Analyst; query: string; limit: number },
): Promise<Passage[]> {
  const isFor = ({ reader }: Note): boolean => reader === null || reader === role;
  const byKeyword = keywords.search(query).map(({ id }) => notes[id] as Note);
  const byMeaning = (await vectors?.(notes, query)) ?? [];
  return fuse([byKeyword.filter(isFor), byMeaning.filter(isFor)])
    .slice(0, limit)
    .map(({ id, text }) => ({ id, text }));
}
