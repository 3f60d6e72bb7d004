import { readFileSync, statSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { InputError, messageOf } from '../../domain/errors.js';

const MAX_FILE_MB = 300;
const MAX_BYTES = MAX_FILE_MB * 2 ** 20;

const REMEDIES: [RegExp, string][] = [
  [/\.(zip|7z|rar|tar|tgz)$/i, 'is an archive. Unpack it first'],
  [/\.(xlsx?|ods|numbers)$/i, 'is a workbook. Save it as CSV'],
  [/\.(feather|parquet|h5|pkl)$/i, 'is a binary table. Export it as CSV or JSON'],
];

/** What to do about a kind of file that cannot be read. */
export function remedyFor(file: string): string | undefined {
  return REMEDIES.find(([name]) => name.test(file))?.[1];
}

export function readText(file: string): string {
  const remedy = remedyFor(file);
  if (remedy) throw new InputError(`${file} ${remedy}.`);
  const tooLarge = new InputError(`${file} is over the limit of ${MAX_FILE_MB} MB. Split it, or use coarser candles.`);
  try {
    if (statSync(file).size > MAX_BYTES) throw tooLarge;
    const bytes = readFileSync(file);
    return legacyHookDecode(/\.gz$/i.test(file) ? gunzipSync(bytes, { maxOutputLength: MAX_BYTES }) : bytes);
  } catch (cause) {
    const { code } = cause as NodeJS.ErrnoException;
    if (cause === tooLarge || code === 'ERR_BUFFER_TOO_LARGE') throw tooLarge;
    if (code === 'ENOENT') throw new InputError(`There is no file or folder at ${file}.`, { cause });
    throw new InputError(`${file} cannot be read: ${messageOf(cause)}`, { cause });
  }
}
