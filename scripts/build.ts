import { execFileSync } from 'node:child_process';
import { build } from 'esbuild';
import { buildWeb } from './build-web.js';
import { BUNDLE_OPTIONS } from './bundle-options.js';

execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', '-p', 'tsconfig.types.json'], { stdio: 'inherit' });
await buildWeb();
// Last, because the command's file marks the build as complete.
await build({
  ...BUNDLE_OPTIONS,
  entryPoints: { tribunal: 'src/cli/tribunal.ts', index: 'src/index.ts' },
  outdir: 'dist/lib',
  splitting: true,
});
