import { createRequire } from 'node:module';
import { InputError, messageOf } from '../../domain/errors.js';

const load = createRequire(import.meta.url);

/** A package with a binary is loaded from node_modules, and never bundled. npm counts those binaries as optional. */
export function loadNative<T>(name: 'libsql' | 'classic-level'): T {
  try {
    return load(name) as T;
  } catch (cause) {
    throw new InputError(
      `The package ${name} cannot be loaded (${messageOf(cause).split('\n')[0]}). Install Tribunal again on this machine, with \`npm install --include=optional\`.`,
      { cause },
    );
  }
}
