import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { median } from 'simple-statistics';
import { bundleJobs } from '../infra/bundle-jobs.js';
import { parseSettings } from '../src/config/parse-settings.js';
import { report, sample } from './measure.js';

/** The time that importing each function's bundle takes in a new process. The slowest of each kind is reported. */
export async function benchLambdaLoad(cwd: string, runs: number): Promise<void> {
  const folder = join(cwd, 'bundles');
  const settings = parseSettings({ llm: { backend: 'openai', model: 'gpt-6-luna' } });
  await bundleJobs(settings, settings, folder);
  const loads: { name: string; ms: number; ccxt: boolean }[] = [];
  for (const name of readdirSync(folder)) {
    const script = `const t = performance.now(); await import('./index.mjs'); console.log(performance.now() - t)`;
    const times: number[] = [];
    for (let run = 0; run < runs; run++)
      times.push(Number((await sample(['--input-type=module', '-e', script], join(folder, name))).stdout));
    const ccxt = readFileSync(join(folder, name, 'dist/lib/handler.mjs'), 'utf8').includes('fapiPrivate');
    loads.push({ name, ms: median(times), ccxt });
  }
  for (const ccxt of [false, true]) {
    const [slowest] = loads.filter((load) => load.ccxt === ccxt).sort((a, b) => b.ms - a.ms);
    report(
      `slowest Lambda bundle ${ccxt ? 'with' : 'without'} ccxt (${slowest?.name})`,
      `${slowest?.ms.toFixed(0)} ms`,
      `must ${ccxt ? 350 : 120} ms`,
    );
  }
}
