import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { tryToLock } from '../../../src/local/folder-lock.js';

const PACKAGES = [
  'python=3.12',
  'moto=5.1.22',
  'cfn-lint',
  'docker-py',
  'jsonpath-ng',
  'antlr4-python3-runtime',
  'pyyaml',
];

/** Test files run side by side, so one installs while the others wait. */
async function install() {
  const prefix = resolve('.cache/moto');
  const done = join(prefix, 'installed');
  mkdirSync('.cache', { recursive: true });
  while (!existsSync(done)) {
    const lock = await tryToLock(`${prefix}.lock`);
    if (!lock) await sleep(500);
    else if (existsSync(done)) await lock.close();
    else {
      try {
        execFileSync('micromamba', [
          'create',
          '-yq',
          '-p',
          prefix,
          '--override-channels',
          '-c',
          'conda-forge',
          ...PACKAGES,
        ]);
        writeFileSync(done, '');
      } catch (cause) {
        throw new Error('moto could not be installed. Install micromamba, or set TRIBUNAL_MOTO_PYTHON.', { cause });
      } finally {
        await lock.close();
      }
    }
  }
  return join(prefix, 'bin/python');
}

/** A Python that has moto and cfn-lint. */
export const python = process.env.TRIBUNAL_MOTO_PYTHON ?? (await install());
