import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type * as PdfJs from 'pdfjs-dist';
import type { Section } from './split-passages.js';

const MAX_PAGES = 2000;

/** One section a page, so that a report can name the page it drew on. */
export async function pdfSections(bytes: Uint8Array): Promise<Section[]> {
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
    const sections: Section[] = [];
    for (let page = 1; page <= pdf.numPages; page++) {
      const { items } = await (await pdf.getPage(page)).getTextContent();
      const text = items.map((item) => ('str' in item ? item.str + (item.hasEOL ? '\n' : '') : '')).join('');
      sections.push({ title: '', heading: `page ${page}`, text });
    }
    if (!sections.some(({ text }) => text.trim())) throw new Error('it holds no text. If it is a scan, run OCR on it');
    return sections;
  } finally {
    await task.destroy();
  }
}
