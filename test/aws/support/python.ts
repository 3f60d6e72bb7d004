import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';

const PACKAGES = [
  'python=3.12',
  'moto=5.1.22',
  'cfn-lint',
  'docker-py',
  'jsonpath-ng',
  'antlr4-python3-runtime',
  'pyyaml',
];

/** A Python that has moto and cfn-lint: TRIBUNAL_MOTO_PYTHON, or one that micromamba installs under .cache on first use. */
export function python() {
  if (process.env.TRIBUNAL_MOTO_PYTHON) return process.env.TRIBUNAL_MOTO_PYTHON;
  const prefix = resolve('.cache/moto');
  if (!existsSync(join(prefix, 'bin/moto_server'))) {
    try {
      execFileSync('micromamba', [
        'create',
        '-y',
        '-q',
        '-p',
        prefix,
        '--override-channels',
        '-c',
        'conda-forge',
        ...PACKAGES,
      ]);
    } catch (error) {
      throw new Error(
        'moto could not be installed. Install micromamba, or set TRIBUNAL_MOTO_PYTHON to a Python that has moto and cfn-lint.',
        { cause: error },
      );
    }
  }
  return join(prefix, 'bin/python');
}
