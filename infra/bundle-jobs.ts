import { chmodSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { build } from 'esbuild';
import { BUNDLE_OPTIONS } from '../scripts/bundle-options.js';
import { SETTINGS_FILE } from '../src/adapters/aws/names.js';
import { packagePath } from '../src/config/package-path.js';
import { usesModels } from '../src/domain/models/choice.js';
import type { Settings } from '../src/domain/settings/settings.js';
import { serialiseKnowledge } from '../src/wiring/knowledge.js';
import { readPrompts } from '../src/wiring/prompts.js';
import { type Job, type JobName, jobsFor } from './jobs.js';

export const KNOWLEDGE_FILE = 'knowledge.json';

/** Two folders deep, as in the package, so that `packagePath` finds the files at the top of the bundle. */
const CODE = 'dist/lib/handler';

/** Functions that leave out the same packages share a build, so that ccxt is parsed once. */
function compile(jobs: [JobName, Job][], outdir: string): Promise<unknown> {
  const variants = new Set(jobs.map(([, job]) => job.leavesOut));
  return Promise.all(
    [...variants].map((leavesOut) =>
      build({
        ...BUNDLE_OPTIONS,
        external: [...(leavesOut ?? [])],
        entryPoints: jobs
          .filter(([, job]) => job.leavesOut === leavesOut)
          .map(([name]) => ({ in: packagePath(`functions/${name}.ts`), out: `${name}/${CODE}` })),
        outdir,
        outExtension: { '.js': '.mjs' },
      }),
    ),
  );
}

/** An archive keeps the modes that the umask gave, and Lambda reads it as another user. */
function makeReadable(folder: string): void {
  for (const entry of readdirSync(folder, { recursive: true, withFileTypes: true })) {
    if (entry.isFile()) chmodSync(join(entry.parentPath, entry.name), 0o644);
  }
}

/** Writes one folder a function: its code, the deployed settings, the prompts and, for analysts, their reading. */
export async function bundleJobs(local: Settings, deployed: Settings, folder: string): Promise<void> {
  const jobs = jobsFor(local);
  const [knowledge] = await Promise.all([usesModels(local) ? serialiseKnowledge(local) : null, compile(jobs, folder)]);
  const prompts = [...readPrompts(local)].map(([name, { text }]) => [`prompts/${name}.md`, text]);
  for (const [name, job] of jobs) {
    const files: Record<string, string> = {
      'index.mjs': `export { handler } from './${CODE}.mjs';\n`,
      [SETTINGS_FILE]: JSON.stringify(deployed),
      ...Object.fromEntries(prompts),
      ...(job.knowledge && knowledge && { [KNOWLEDGE_FILE]: knowledge }),
    };
    for (const [file, text] of Object.entries(files)) {
      const path = join(folder, name, file);
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, text);
    }
  }
  makeReadable(folder);
}
