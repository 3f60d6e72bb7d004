import { spawn } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { onTestFinished } from 'vitest';
import { stringify } from 'yaml';

export const CLI = resolve('dist/lib/tribunal.js');

/** A folder that is removed when the test ends. */
export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), 'tribunal-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function writeConfig(folder, settings) {
  writeFileSync(join(folder, 'config.yaml'), stringify(settings));
}

export function writeCandles(file, candles) {
  const rows = candles.map(({ time, open, high, low, close, volume }) => [time, open, high, low, close, volume].join());
  writeFileSync(file, ['timestamp,open,high,low,close,volume', ...rows, ''].join('\n'));
  return file;
}

export function readLines(file) {
  return readFileSync(file, 'utf8')
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
}

/** Runs the built command without blocking, so that a server in the test's own process can answer it. */
export function tribunal(args, { cwd, env = {} }) {
  const child = spawn(process.execPath, [CLI, ...args], {
    cwd,
    env: { ...process.env, ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) {
    child[name].setEncoding('utf8').on('data', (text) => {
      output[name] += text;
    });
  }
  const done = new Promise((settle) =>
    child.on('close', (code) => settle({ ...output, code, json: () => JSON.parse(output.stdout) })),
  );
  return Object.assign(done, { child, output });
}
