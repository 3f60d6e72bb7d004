import { mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';

let drafts = 0;

/** The file appears whole or not at all, and until then an older one stays as it was. Its folder is made if need be. */
export async function writeWhole(
  file: string,
  text: string | Iterable<string> | AsyncIterable<string>,
  mode?: number,
): Promise<void> {
  const draft = `${file}.${process.pid}-${drafts++}.tmp`;
  await mkdir(dirname(file), { recursive: true });
  try {
    await writeFile(draft, text, { flush: true, mode });
    await rename(draft, file);
  } catch (error) {
    await rm(draft, { force: true });
    throw error;
  }
}
