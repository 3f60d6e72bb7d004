import { access, constants, stat } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { InputError, messageOf } from '../domain/errors.js';

/** The most decisions that a report lists. */
export const MOST_LISTED = 50_000;

export function unwritableReport(file: string, cause: unknown): InputError {
  return new InputError(`Cannot write the report to ${file} (${messageOf(cause)}). Name a file that can be written.`, {
    cause,
  });
}

/** A folder that is missing will be made, so the nearest one that exists must allow it. */
async function checkFolder(folder: string): Promise<void> {
  const found = await stat(folder).catch(() => null);
  if (!found && dirname(folder) !== folder) return checkFolder(dirname(folder));
  if (!found?.isDirectory()) throw new Error(`${folder} is not a folder`);
  await access(folder, constants.W_OK);
}

/** A report replaces the file that it is given, so only an HTML name is taken: never candles, settings or keys. */
export async function checkReportFile(file: string): Promise<void> {
  if (!/\.html?$/i.test(file)) {
    throw new InputError(`--report must name an .html file, such as report.html, not "${file}".`);
  }
  try {
    if ((await stat(file).catch(() => null))?.isDirectory()) throw new Error('it is a folder');
    await checkFolder(dirname(resolve(file)));
  } catch (cause) {
    throw unwritableReport(file, cause);
  }
}
