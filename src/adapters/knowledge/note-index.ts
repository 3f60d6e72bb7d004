import MiniSearch, { type AsPlainObject, type Options } from 'minisearch';
import type { Note } from './note.js';
import { termsOf } from './terms.js';

/** `JSON.stringify` serialises it. In `keywords`, a note's id is its place in `notes`. */
export interface NoteIndex {
  notes: Note[];
  keywords: MiniSearch;
}

const OPTIONS: Options = {
  fields: ['topic', 'text'],
  tokenize: termsOf,
  processTerm: (term) => term,
  searchOptions: { boost: { topic: 1.5 } },
};

export function indexNotes(notes: Note[]): NoteIndex {
  const keywords = new MiniSearch(OPTIONS);
  keywords.addAll(notes.map(({ topic, text }, id) => ({ id, topic, text })));
  return { notes, keywords };
}

export function loadIndex(serialised: string): NoteIndex {
  const { notes, keywords } = JSON.parse(serialised) as { notes: Note[]; keywords: AsPlainObject };
  return { notes, keywords: MiniSearch.loadJS(keywords, OPTIONS) };
}
