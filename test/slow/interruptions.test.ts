import { spawn, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, rmdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { connect } from '../../src/adapters/sqlite/connect.js';
import { CLI, readLines } from '../support/cli.js';
import { startChatServer } from '../support/feishu.js';
import { eventually, liveFolder, onRequest } from '../support/live-folder.js';
import { PLACING } from '../support/venues/venue.js';

const HAS_SCRIPT = spawnSync('script', ['--version']).status === 0;
const PROTECTED = ['buy filled', 'sell open'];
const COMMANDS = [
  { args: ['debate', '--execute'], at: PLACING, ends: PROTECTED },
  { args: ['run'], at: PLACING, ends: PROTECTED },
  {
    args: ['close'],
    at: /^DELETE|cancelReplace/,
    ends: ['buy filled', expect.stringMatching(/cancel/), 'sell filled'],
  },
];

async function folderFor([name]) {
  const folder = await liveFolder();
  if (name === 'close') await folder.command('debate', '--execute');
  return folder;
}

describe.for(COMMANDS)('$args.0 finishes its orders', ({ args, at, ends }) => {
  it('when Ctrl-C also ends the reader of its output', async () => {
    const { venue, command, orders } = await folderFor(args);
    const running = command(...args);
    onRequest(venue, at, () => {
      running.child.stdout.destroy();
      running.child.stderr.destroy();
      running.child.kill('SIGINT');
    });
    expect([(await running).code, orders()]).toEqual([0, ends]);
  });

  it.for(['throw new Error("unrelated")', 'Promise.reject(new Error("unrelated"))'])('after %s', async (fault) => {
    const { venue, cwd, env, command, orders } = await folderFor(args);
    writeFileSync(join(cwd, 'fault.cjs'), `process.on('SIGUSR2', () => { ${fault}; });`);
    env.NODE_OPTIONS = '--require ./fault.cjs';
    const running = command(...args);
    onRequest(venue, at, () => running.child.kill('SIGUSR2'));
    const { code, stderr } = await running;
    expect([code, orders()]).toEqual([1, ends]);
    expect(stderr).toContain('unrelated');
  });

  // util-linux's `script` gives the command a real terminal, which closes when `script` is killed.
  it.runIf(HAS_SCRIPT)('when its terminal closes, and then ends', async () => {
    const { venue, cwd, env, orders } = await folderFor(args);
    const line = `trap : HUP; "${process.execPath}" "${CLI}" ${args.join(' ')} & echo $! > pid; wait; kill -HUP $!; wait $!; echo $? > code`;
    const terminal = spawn('script', ['-qc', line, '/dev/null'], {
      cwd,
      env: { ...process.env, ...env, SHELL: '/bin/sh' },
    });
    const read = (name) => Number(readFileSync(join(cwd, name), 'utf8') || Number.NaN);
    onTestFinished(() => void (existsSync(join(cwd, 'code')) || process.kill(read('pid'), 'SIGKILL')));
    onRequest(venue, at, () => terminal.kill('SIGKILL'));
    const code = await eventually(() => read('code'));
    expect([code, orders()]).toEqual([0, ends]);
  });
});

describe('`run` enters and places the stop while its output stands still', () => {
  const FLOOD = `process.on('SIGUSR2', () => process.stderr.write('x'.repeat(1 << 20)));
    require('node:fs').writeFileSync('pid', String(process.pid));`;
  const line = `exec "${process.execPath}" --require ./flood.cjs "${CLI}" run`;

  async function expectProtected(program, args) {
    const { venue, cwd, env, orders } = await liveFolder();
    writeFileSync(join(cwd, 'flood.cjs'), FLOOD);
    const reader = spawn(program, args, { cwd, env: { ...process.env, ...env, SHELL: '/bin/sh' } });
    const signal = (name) => process.kill(Number(readFileSync(join(cwd, 'pid'), 'utf8')), name);
    onTestFinished(() => {
      signal('SIGKILL');
      reader.stdout.destroy();
      reader.kill('SIGKILL');
    });
    onRequest(venue, PLACING, () => signal('SIGUSR2'));
    await eventually(() => expect(orders()).toEqual(PROTECTED));
  }

  it('in a pipe, as with `| less`', () => expectProtected('sh', ['-c', `${line} 2>&1 | cat`]));
  it.runIf(HAS_SCRIPT)('on a terminal, as after Ctrl-S', () => expectProtected('script', ['-qc', line, '/dev/null']));
});

describe('Ctrl-Z', () => {
  it.for(COMMANDS.filter(({ args }) => args[0] !== 'run'))(
    'is refused while $args.0 has orders under way',
    async ({ args, at, ends }) => {
      const { venue, command, orders } = await folderFor(args);
      const running = command(...args);
      onRequest(venue, at, () => running.child.kill('SIGTSTP'));
      await eventually(() => expect(running.output.stderr).toMatch(/Not suspended/));
      expect([(await running).code, orders()]).toEqual([0, ends]);
    },
  );

  it.runIf(existsSync('/proc'))('suspends `run` only once its write is over', async () => {
    const { cwd, env, command } = await liveFolder();
    writeFileSync(
      join(cwd, 'ctrl-z.cjs'),
      `const { prototype } = require(${JSON.stringify(resolve('node_modules/libsql'))});
      const { exec } = prototype;
      prototype.exec = function (sql) {
        exec.call(this, sql);
        if (sql !== 'BEGIN IMMEDIATE') return;
        prototype.exec = exec;
        process.kill(process.pid, 'SIGTSTP');
      };`,
    );
    env.NODE_OPTIONS = '--require ./ctrl-z.cjs';
    const { pid } = command('run').child;
    delete env.NODE_OPTIONS;
    await eventually(() => expect(readFileSync(`/proc/${pid}/stat`, 'utf8')).toMatch(/\) T /));
    expect(await command('pause')).toMatchObject({ code: 0, stderr: '' });
  });
});

it('keeps running through a hang-up under nohup', async () => {
  const { venue, cwd, env, orders } = await liveFolder();
  const child = spawn('sh', ['-c', `exec nohup "${process.execPath}" "${CLI}" run > log 2>&1`], {
    cwd,
    env: { ...process.env, ...env },
  });
  onTestFinished(() => child.kill('SIGKILL'));
  onRequest(venue, PLACING, () => child.kill('SIGHUP'));
  await eventually(() => expect(readFileSync(join(cwd, 'log'), 'utf8')).toMatch(/BUY 72.*enter/));
  expect([orders(), child.exitCode, child.signalCode]).toEqual([PROTECTED, null, null]);
});

it('alerts when another process locks the folder between a fill and its stop, and places the stop once it can', async () => {
  const { venue, cwd, env, command, orders } = await liveFolder();
  const [chat, other] = [await startChatServer(), connect(join(cwd, 'data/sqlite/items.db'))];
  onTestFinished(chat.close);
  onTestFinished(() => other.close());
  Object.assign(env, chat.secrets.feishu);
  onRequest(venue, PLACING, () => other.exec('PRAGMA busy_timeout = 5000; BEGIN IMMEDIATE'));
  const running = command('debate', '--execute');
  const alerts = () => chat.texts().filter((text) => text.includes('stuck in the middle of a write'));
  await eventually(() => expect(alerts()).toHaveLength(1));
  expect(running.output.stderr).toContain('stuck in the middle of a write');
  other.exec('COMMIT');
  expect([(await running).code, orders(), alerts().length]).toEqual([0, PROTECTED, 1]);
});

describe('debate fails', () => {
  it('when it leaves a position without a stop', async () => {
    const { venue, command } = await liveFolder();
    venue.failNext({ match: PLACING, skip: 1, times: 999, refuse: 'key' });
    const { code, stderr, json } = await command('debate', '--execute', '--json');
    expect([code, json().action.kind]).toEqual([1, 'enter']);
    expect(stderr).toMatch(/error: BTC\/USDT has no stop/);
  });

  it('when its prediction cannot be logged, and still shows the order', async () => {
    const { command, orders, predictions } = await liveFolder();
    mkdirSync(predictions);
    const { code, stderr, json } = await command('debate', '--execute', '--json');
    expect([code, json().action.kind, orders()]).toEqual([1, 'enter', PROTECTED]);
    expect(stderr).toMatch(/error: .*predictions\.jsonl/);
  });

  it('when its fill cannot be logged, which holds up neither the stop nor the exit', async () => {
    const { cwd, model, command, orders } = await liveFolder();
    mkdirSync(join(cwd, 'data/tca_log.jsonl'));
    const entered = await command('debate', '--execute');
    expect([entered.code, orders()]).toEqual([1, PROTECTED]);
    expect(entered.stderr).toMatch(/error: .*tca_log\.jsonl/);
    model.replies.judge = { signal: 'SELL', confidence: 80, target: null };
    expect((await command('debate', '--execute', '--json')).json().action.kind).toBe('exit');
    expect((await command('status', '--json')).json()).toMatchObject({
      positions: [],
      trades: [{ exitReason: 'judge' }],
    });
  });
});

it('alerts when `run` cannot record a decision, and completes the record once it can', async () => {
  const { command, predictions } = await liveFolder();
  mkdirSync(predictions);
  const first = command('run');
  await eventually(() => expect(first.output.stderr).toMatch(/ALERT record_failed: .*predictions\.jsonl/));
  first.child.kill('SIGTERM');
  await first;
  rmdirSync(predictions);
  command('run');
  await eventually(() => expect(readLines(predictions)).toMatchObject([{ signal: 'BUY', action: 'enter' }]));
});

it('keeps an alert through a chat outage and a restart, and shows that it waits', async () => {
  const { venue, env, command } = await liveFolder();
  const chat = await startChatServer();
  onTestFinished(chat.close);
  Object.assign(env, chat.secrets.feishu, chat.secrets.discord);
  const outage = chat.script('feishu', ...Array(99).fill({ body: { code: 11233, msg: 'limited' } }));
  venue.failNext({ match: PLACING, skip: 1, refuse: 'funds' });
  expect((await command('debate', '--execute')).stderr).toMatch(/1 alert waits for Feishu/);
  expect((await command('status')).stdout).toMatch(/1 alert waits for Feishu.*11233[\s\S]*stop/);

  outage.length = 0;
  chat.posts.length = 0;
  await eventually(async () => {
    await command('debate');
    expect((await command('status', '--json')).json().alerts).toEqual([]);
  });
  expect(chat.posts.filter(({ text }) => text.includes('had no stop'))).toMatchObject([{ service: 'feishu' }]);
});
