import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { readLines, writeConfig } from '../support/cli.js';
import { eventually, liveFolder } from '../support/live-folder.js';

it('takes up a killed run where it was, trades once, and then guards the position', async () => {
  const { venue, model, cwd, settings, command, calls, predictions } = await liveFolder();
  model.replies.judge = [() => undefined, {}];
  const killed = command('run');
  await eventually(() => expect(calls('judge')).toBe(1));
  expect(await command('run')).toMatchObject({ code: 1, stderr: expect.stringContaining('is already running') });
  killed.child.kill('SIGKILL');
  await killed;

  const restarted = command('run', '--json');
  await eventually(() =>
    expect(restarted.output.stderr).toMatch(/Taking up 1 unfinished run[\s\S]*schedule: BUY 72.*enter/),
  );
  restarted.child.kill('SIGTERM');
  expect((await restarted).json()).toEqual({ stopped: true, open: ['BTC/USDT'] });
  expect([calls('technical'), calls('bull'), calls('judge')]).toEqual([1, 1, 2]);
  expect(venue.book.orders.map(({ side, status }) => `${side} ${status}`)).toEqual(['buy filled', 'sell open']);

  writeConfig(cwd, { ...settings, exchange: venue.settings });
  expect(await command('run')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('switch to binance spot paper'),
  });

  writeConfig(cwd, settings);
  const { folder, files } = (await command('export', '--json')).json();
  expect(files).toEqual({ 'predictions.jsonl': 1, 'tca_log.jsonl': 1, 'decisions.jsonl': 1, 'trades.jsonl': 0 });
  expect(readLines(join(cwd, folder, 'predictions.jsonl'))).toEqual(readLines(predictions));
  expect(await command('export', '--out', 'data')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('is a data folder'),
  });
});

it('finishes the step under way when it is stopped, and pays for it only once', async () => {
  const { model, command, calls, predictions } = await liveFolder();
  const stopped = command('run');
  model.replies.judge = async () => {
    stopped.child.kill('SIGINT');
    // npx passes on the Ctrl-C that the terminal has already sent.
    await once(stopped.child.stderr, 'data');
    stopped.child.kill('SIGINT');
    await eventually(() => expect(stopped.output.stderr).toContain('Stopping'));
    return {};
  };
  expect(await stopped).toMatchObject({ code: 0, stdout: 'Stopped.\n' });
  expect(existsSync(predictions)).toBe(false);

  const restarted = command('run');
  await eventually(() => expect(restarted.output.stderr).toContain('BUY 72'));
  expect(calls('judge')).toBe(1);
});
