import { fileURLToPath } from 'node:url';

/** A file that ships with the package. This module lies two folders deep, in the source and in the build alike. */
export function packagePath(relative: string): string {
  return fileURLToPath(new URL(`../../${relative}`, import.meta.url));
}
