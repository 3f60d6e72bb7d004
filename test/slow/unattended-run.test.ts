import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { loadConfig } from '../../src/config/load-config.js';
import { WINDOW_AUDIT } from '../../src/steps/monitor/windows.js';
import { openLocalAccount } from '../../src/wiring/local-account.js';
import { readLines, scratch, tribunal, writeConfig } from '../support/cli.js';
import { startModelServer } from '../support/model-server.js';
import { startVenue } from '../support/venues/venue.js';

const eventually = (check) => vi.waitFor(check, { timeout: 40_000, interval: 50 });

/** A live account on loopback, whose one window of the day began a minute ago and has not been started. */
async function accountWithDueWindow() {
  const [venue, model, cwd] = [await startVenue(), await startModelServer(), scratch()];
  onTestFinished(() => Promise.all([venue.close(), model.close()]));
  const window = new Date(Date.now() - 60_000);
  const cron = `${window.getUTCMinutes()} ${window.getUTCHours()} * * *`;
  const settings = {
    capital: 10_000,
    exchange: { ...venue.settings, mode: 'live' },
    llm: model.llm,
    feeds: { enabled: false },
    // The test venue's market is then in a trend at any time of day.
    regime: { trendingAdx: 1, rangingAdx: 1 },
    schedule: { cron, timezone: 'UTC' },
  };
  writeConfig(cwd, settings);
  const account = await openLocalAccount(await loadConfig({ config: join(cwd, 'config.yaml') }), join(cwd, 'data'));
  await account.store.set(WINDOW_AUDIT, 'state', { schedule: `${cron} UTC`, since: Date.now() - 600_000 });
  await account.close();

  const command = (...args) => {
    const running = tribunal(args, { cwd, env: venue.secrets });
    onTestFinished(() => running.child.kill('SIGKILL'));
    return running;
  };
  const calls = (role) => model.requests.filter((request) => request.role === role).length;
  return { venue, model, cwd, settings, command, calls, predictions: join(cwd, 'data/predictions.jsonl') };
}

it('takes up a killed run where it was, trades once, and then guards the position', async () => {
  const { venue, model, cwd, settings, command, calls, predictions } = await accountWithDueWindow();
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
  const { model, command, calls, predictions } = await accountWithDueWindow();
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
