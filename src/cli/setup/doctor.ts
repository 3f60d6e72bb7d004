import { existsSync } from 'node:fs';
import { within } from '../../adapters/chat/within.js';
import { type Config, loadConfig } from '../../config/load-config.js';
import { messageOf } from '../../domain/errors.js';
import { paint, plain, printProgress, printResult } from '../output.js';
import { type Check, checksFor, type DoctorOptions, type Finding } from './checks.js';

const DEADLINE_MS = 40_000;
const COLOURS = { ok: 'green', warn: 'yellow', fail: 'red' } as const;

export async function runCheck({ name, run, deadlineMs = DEADLINE_MS }: Check): Promise<Finding[]> {
  try {
    const found = await within(deadlineMs, run());
    if (typeof found === 'string') return [{ name, status: 'ok', detail: found }];
    const detail = `No answer in ${deadlineMs / 1000} s. Check the network and the address in the settings.`;
    return found ?? [{ name, status: 'fail', detail }];
  } catch (error) {
    return [{ name, status: 'fail', detail: messageOf(error) }];
  }
}

async function examine(options: DoctorOptions): Promise<Finding[]> {
  const name = 'Settings';
  let config: Config;
  try {
    config = await loadConfig(options);
  } catch (error) {
    return messageOf(error)
      .split('\n')
      .map((detail) => ({ name, status: 'fail', detail }));
  }
  const { symbols, exchange } = config.settings;
  const source = options.config ?? (existsSync('config.yaml') ? 'config.yaml' : 'No config.yaml, so the defaults');
  const detail = `${source}: ${symbols.join(', ')} on ${exchange.id} ${exchange.market}, ${exchange.mode}.`;
  if (process.stderr.isTTY) printProgress('Checking…');
  const found = await Promise.all(checksFor(config, options).map(runCheck));
  return [{ name, status: 'ok', detail }, ...found.flat()];
}

function report(findings: Finding[]): string {
  const width = Math.max(...findings.map(({ name }) => name.length));
  const count = (wanted: Finding['status']): number => findings.filter(({ status }) => status === wanted).length;
  const rows = findings.map(
    ({ name, status, detail }) =>
      `${paint(COLOURS[status], status.padEnd(4))}  ${plain(name).padEnd(width)}  ${plain(detail)}`,
  );
  return [...rows, '', `${count('ok')} passed, ${count('warn')} warned, ${count('fail')} failed.`].join('\n');
}

export async function doctor(options: DoctorOptions): Promise<void> {
  const checks = await examine(options);
  const ok = checks.every(({ status }) => status !== 'fail');
  printResult(options.json, { ok, checks }, () => report(checks));
  if (!ok) process.exitCode = 1;
}
