import { build } from 'esbuild';
import { packagePath } from '../src/config/package-path.js';

/** Bundles the browser code of the dashboard and the report into dist/web/app.js and app.css. */
export async function buildWeb(): Promise<void> {
  await build({
    entryPoints: [
      { in: packagePath('src/web/client/main.ts'), out: 'app' },
      { in: packagePath('src/web/client/styles/app.css'), out: 'app' },
    ],
    outdir: packagePath('dist/web'),
    bundle: true,
    minify: true,
    format: 'iife',
    target: ['chrome123', 'firefox120', 'safari17.5'],
    logLevel: 'warning',
  });
}
