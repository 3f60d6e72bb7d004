import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { build } from 'esbuild';
import { BUNDLE_OPTIONS } from './bundle-options.js';

await build({
  ...BUNDLE_OPTIONS,
  entryPoints: { tribunal: 'src/cli/tribunal.ts' },
  outdir: 'dist/lib',
  splitting: true,
});
