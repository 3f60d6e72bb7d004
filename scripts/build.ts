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
// Built apart, because every entry point that shares a build splits its code into more chunks to load.
const builds = await Promise.all(
  ['src/cli/tribunal.ts', 'src/index.ts'].map((entry) =>
    build({ ...BUNDLE_OPTIONS, entryPoints: [entry], outdir: 'dist/lib', splitting: true, metafile: true }),
  ),
);
const inputs = builds.flatMap(({ metafile }) => Object.keys(metafile.inputs));
writeFileSync('dist/THIRD-PARTY-LICENSES.txt', thirdPartyLicences([...inputs, 'node_modules/lightweight-charts']));
