import { execFile } from 'node:child_process';
import { resolve } from 'node:path';
import { promisify } from 'node:util';
import { median } from 'simple-statistics';

export const CLI = resolve('dist/lib/tribunal.js');

export interface Sample {
  ms: number;
  peakMiB: number;
  stdout: string;
}

const REPORT_PEAK = `data:text/javascript,process.on('exit',()=>console.error('peak',process.resourceUsage().maxRSS))`;

/** One whole process, from its start to its exit. */
export async function sample(args: readonly string[], cwd: string): Promise<Sample> {
  const started = performance.now();
  const options = { cwd, maxBuffer: 1 << 28, env: { PATH: process.env.PATH, AWS_EC2_METADATA_DISABLED: 'true' } };
  const { stdout, stderr } = await promisify(execFile)(process.execPath, ['--import', REPORT_PEAK, ...args], options);
  return { ms: performance.now() - started, peakMiB: Number(/peak (\d+)/.exec(stderr)?.[1]) / 1024, stdout };
}

/** The medians of several runs, after one that warms the file cache and is not counted. */
export async function measure(args: readonly string[], cwd: string, runs: number): Promise<Sample> {
  const { stdout } = await sample(args, cwd);
  const samples: Sample[] = [];
  for (let run = 0; run < runs; run++) samples.push(await sample(args, cwd));
  return { ms: median(samples.map(({ ms }) => ms)), peakMiB: median(samples.map(({ peakMiB }) => peakMiB)), stdout };
}

export function report(work: string, figure: string, target = ''): void {
  console.log(`${work.padEnd(58)}${figure.padStart(18)}   ${target}`.trimEnd());
}

export function timeAndPeak({ ms, peakMiB }: Sample): string {
  return `${Math.round(ms)} ms, ${Math.round(peakMiB)} MiB`;
}
