// Runs before `npm start` and `npm test`, in plain JavaScript because a fresh clone has nothing installed yet.
import { execFileSync } from 'node:child_process';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';

const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
const npm = (...args) =>
  execFileSync(process.execPath, [process.env.npm_execpath, ...args], { stdio: ['ignore', 'ignore', 'inherit'] });

if (changedAt('node_modules/.package-lock.json') < changedAt('package-lock.json')) {
  console.error('Installing dependencies…');
  npm('ci', '--ignore-scripts', '--include=dev', '--loglevel=error');
}

const sources = ['src', 'scripts', 'statemachines', 'prompts', 'knowledge'].flatMap((folder) =>
  readdirSync(folder, { recursive: true }).map((file) => join(folder, file)),
);
if (changedAt('dist/lib/tribunal.js') < Math.max(...[...sources, 'package-lock.json'].map(changedAt))) {
  console.error('Building…');
  npm('run', 'build');
}
