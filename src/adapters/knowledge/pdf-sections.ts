import type { Section } from './split-passages.js';

const MAX_PAGES = 2000;

/** One section a page, so that a report can name the page it drew on. */
export async function pdfSections(bytes: Uint8Array): Promise<Section[]> {
  const { extractText, getDocumentProxy } = await import('unpdf');
  // At its default verbosity the reader writes warnings to standard output, which belongs to --json.
  const pdf = await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0 });
  try {
    if (pdf.numPages > MAX_PAGES) throw new Error(`it is over the limit of ${MAX_PAGES} pages`);
    const { text: pages } = await extractText(pdf);
    if (!pages.some((page) => page.trim())) throw new Error('it holds no text. If it is a scan, run OCR on it first');
    return pages.map((text, index) => ({ title: '', heading: `page ${index + 1}`, text }));
  } finally {
    await pdf.loadingTask.destroy();
  }
}
