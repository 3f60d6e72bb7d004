import { readFile } from 'node:fs/promises';
import { indexNotes, loadIndex, type NoteIndex } from '../adapters/knowledge/note-index.js';
import { readNotes } from '../adapters/knowledge/read-notes.js';
import { type Ranker, searchNotes } from '../adapters/knowledge/search-notes.js';
import { vectorRanker } from '../adapters/knowledge/vector-ranker.js';
import { packagePath } from '../config/package-path.js';
import type { Settings } from '../domain/settings/settings.js';
import type { Knowledge } from '../ports/knowledge.js';
import type { Secrets } from '../ports/secrets.js';
import type { Core } from '../steps/context.js';

type Parts = { settings: Settings; secrets: Secrets } & Partial<Pick<Core, 'store'>>;

/** Reads the notes on this machine. A note that cannot be read is an InputError that names it. */
export async function indexFolders({ knowledge: { starterNotes, folder } }: Settings): Promise<NoteIndex> {
  return indexNotes(
    await readNotes([...(starterNotes ? [packagePath('knowledge')] : []), ...(folder ? [folder] : [])]),
  );
}

/** The notes and their index as one text. A Lambda reads it from the file that TRIBUNAL_KNOWLEDGE_INDEX names. */
export async function serialiseKnowledge(settings: Settings): Promise<string> {
  return JSON.stringify(await indexFolders(settings));
}

async function openIndex(settings: Settings): Promise<NoteIndex> {
  const shipped = process.env.TRIBUNAL_KNOWLEDGE_INDEX;
  return shipped ? loadIndex(await readFile(shipped, 'utf8')) : indexFolders(settings);
}

async function openVectors({ settings, secrets, store }: Parts): Promise<Ranker | undefined> {
  const { embeddings } = settings.knowledge;
  if (!embeddings || !store) return undefined;
  const { createEmbedder } = await import('./embedder.js');
  const { backend, baseUrl = '', model } = embeddings;
  return vectorRanker({
    embed: createEmbedder({ settings, secrets, store }),
    model: `${backend} ${baseUrl} ${model}`,
    store,
    warn: console.warn,
  });
}

/** Nothing is read until the first search. Vectors need a store, for their cache and their budget. */
export function createKnowledge(parts: Parts): Knowledge {
  let opened: Promise<[NoteIndex, Ranker | undefined]> | undefined;
  return {
    async search(role, query, limit) {
      if (limit === 0) return [];
      opened ??= Promise.all([openIndex(parts.settings), openVectors(parts)]);
      // A failure is not remembered, so that a long run recovers once the user has mended the note.
      const [index, vectors] = await opened.catch((error) => {
        opened = undefined;
        throw error;
      });
      return searchNotes(index, vectors, { role, query, limit });
    },
  };
}
