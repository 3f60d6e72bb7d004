import { rename, rm, writeFile } from 'node:fs/promises';

/** The file appears whole or not at all, and until then an older one stays as it was. */
export async function writeWhole(file: string, text: string | Iterable<string> | AsyncIterable<string>): Promise<void> {
  const draft = `${file}.${process.pid}.tmp`;
  try {
    await writeFile(draft, text, { flush: true });
    await rename(draft, file);
  } finally {
    await rm(draft, { force: true });
  }
}
