import { execFileSync } from 'node:child_process';
import { rmSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';
import { buildWeb } from './build-web.js';
import { BUNDLE_OPTIONS } from './bundle-options.js';
import { thirdPartyLicences } from './third-party-licences.js';

// Chunks are named by their content, so old ones would pile up and be packed.
rmSync('dist', { recursive: true, force: true });
execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', '-p', 'tsconfig.types.json'], { stdio: 'inherit' });
await buildWeb();
const { metafile } = await build({
  ...BUNDLE_OPTIONS,
  entryPoints: { tribunal: 'src/cli/tribunal.ts', index: 'src/index.ts' },
  outdir: 'dist/lib',
  splitting: true,
  metafile: true,
});
writeFileSync(
  'dist/THIRD-PARTY-LICENSES.txt',
  thirdPartyLicences([...Object.keys(metafile.inputs), 'node_modules/lightweight-charts']),
);
