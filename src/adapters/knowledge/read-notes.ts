import { readFileSync, statSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { InputError, messageOf } from '../../domain/errors.js';
import { type Note, READERS } from './note.js';
import { markdownSections, type Section, splitPassages } from './split-passages.js';

const KINDS = ['.md', '.markdown', '.txt', '.pdf'];
const MAX_FILE_MB = 50;
const MAX_FILES = 2000;
const MAX_PASSAGES = 20_000;
const MAX_CHARACTERS = 10_000_000;

async function sectionsOf(file: string): Promise<Section[]> {
  if (statSync(file).size > MAX_FILE_MB * 2 ** 20) throw new Error(`it is over the limit of ${MAX_FILE_MB} MB`);
  const bytes = readFileSync(file);
  const kind = extname(file).toLowerCase();
  if (kind === '.pdf') return (await import('./pdf-sections.js')).pdfSections(file, bytes);
  const text = legacyHookDecode(bytes);
  if (text.length > MAX_CHARACTERS) throw new Error(`it is over the limit of ${MAX_CHARACTERS} characters`);
  if (/[\ufffd\0]/.test(text)) throw new Error('it is not UTF-8. Save it again as UTF-8');
  return kind === '.txt' ? [{ title: '', heading: '', text: text.replace(/\r\n?/g, '\n') }] : markdownSections(text);
}

async function notesOf(path: string, file: string): Promise<Note[]> {
  const sections = await sectionsOf(file).catch((cause) => {
    const reason = messageOf(cause).replace(/\.$/, '');
    throw new InputError(`The note ${file} cannot be read: ${reason}. Mend or remove it.`, { cause });
  });
  const reader = READERS.get(path.toLowerCase().replace(/[- ]/g, '_').split('/')[0] ?? '') ?? null;
  const name = path.replace(/^.*\/|\.\w+$/g, '');
  const counts = new Map<string, number>();
  return sections.flatMap(({ title, heading, text }) =>
    splitPassages(text).map((passage) => {
      const count = (counts.get(heading) ?? 0) + 1;
      counts.set(heading, count);
      const id = `${path}${heading && `#${heading}`}${count > 1 ? ` (${count})` : ''}`;
      return { id, reader, topic: [...new Set([title || name, heading])].join(' ').trim(), text: passage };
    }),
  );
}

async function pathsIn(folder: string): Promise<string[]> {
  const entries = await readdir(folder, { recursive: true }).catch((cause) => {
    throw new InputError(`The knowledge folder ${folder} cannot be read. Check knowledge.folder.`, { cause });
  });
  return entries
    .map((entry) => entry.replaceAll('\\', '/'))
    .filter((path) => KINDS.includes(extname(path).toLowerCase()) && !/(^|\/)([.~]|node_modules\/)/.test(path))
    .sort();
}

/** A later folder's file replaces an earlier one's at the same path. */
export async function readNotes(folders: string[]): Promise<Note[]> {
  const files = new Map<string, string>();
  for (const folder of folders) for (const path of await pathsIn(folder)) files.set(path, join(folder, path));
  const tooMuch = (limit: string): InputError =>
    new InputError(`The notes are over the limit of ${limit}. Remove some.`);
  if (files.size > MAX_FILES) throw tooMuch(`${MAX_FILES} files`);
  const notes: Note[] = [];
  for (const [path, file] of files) {
    for (const note of await notesOf(path, file)) notes.push(note);
    if (notes.length > MAX_PASSAGES) throw tooMuch(`${MAX_PASSAGES} passages`);
  }
  return notes;
}
