import { createHash } from 'node:crypto';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type * as PdfJs from 'pdfjs-dist';
import * as z from 'zod';
import type { Section } from './split-passages.js';

const MAX_PAGES = 2000;

const pagesSchema = z.array(z.string());

async function extract(bytes: Uint8Array): Promise<string[]> {
  // Loaded by path, so that no bundle takes it in: it needs its worker and character maps beside it.
  const home = dirname(createRequire(import.meta.url).resolve('pdfjs-dist/package.json'));
  const { getDocument }: typeof PdfJs = await import(pathToFileURL(join(home, 'legacy/build/pdf.mjs')).href);
  const task = getDocument({
    data: new Uint8Array(bytes),
    // Many Chinese PDFs name a standard character map instead of holding one.
    cMapUrl: `${join(home, 'cmaps')}/`,
    isEvalSupported: false,
    verbosity: 0,
  });
  try {
    const pdf = await task.promise;
    if (pdf.numPages > MAX_PAGES) throw new Error(`it is over the limit of ${MAX_PAGES} pages`);
    const pages: string[] = [];
    for (let page = 1; page <= pdf.numPages; page++) {
      const { items } = await (await pdf.getPage(page)).getTextContent();
      pages.push(items.map((item) => ('str' in item ? item.str + (item.hasEOL ? '\n' : '') : '')).join(''));
    }
    if (!pages.some((text) => text.trim())) throw new Error('it holds no text. If it is a scan, run OCR on it');
    return pages;
  } finally {
    await task.destroy();
  }
}

/** Reading a PDF takes seconds, so its text is kept in a hidden folder beside it, where that can be written. */
async function pagesOf(file: string, bytes: Uint8Array): Promise<string[]> {
  const cache = join(dirname(file), '.cache', `${createHash('sha256').update(bytes).digest('hex')}.json`);
  try {
    return pagesSchema.parse(JSON.parse(await readFile(cache, 'utf8')));
  } catch {
    const pages = await extract(bytes);
    await mkdir(dirname(cache), { recursive: true })
      .then(() => writeFile(cache, JSON.stringify(pages)))
      .catch(() => undefined);
    return pages;
  }
}

/** One section a page, so that a report can name the page it drew on. */
export async function pdfSections(file: string, bytes: Uint8Array): Promise<Section[]> {
  return (await pagesOf(file, bytes)).map((text, index) => ({ title: '', heading: `page ${index + 1}`, text }));
}
