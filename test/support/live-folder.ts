import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { loadConfig } from '../../src/config/load-config.js';
import { WINDOW_AUDIT } from '../../src/steps/monitor/windows.js';
import { openLocalAccount } from '../../src/wiring/local-account.js';
import { scratch, tribunal, writeConfig } from './cli.js';
import { startModelServer } from './model-server.js';
import { startVenue } from './venues/venue.js';

export const eventually = (check) => vi.waitFor(check, { timeout: 40_000, interval: 50 });

/**
 * A user's folder with a live account on loopback, whose judge says BUY. Its one window of the day began a minute ago
 * and has not been started. `env` may be added to before a command starts.
 */
export async function liveFolder() {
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

  const env = { ...venue.secrets };
  const command = (...args) => {
    const running = tribunal(args, { cwd, env });
    onTestFinished(() => running.child.kill('SIGKILL'));
    return running;
  };
  return {
    ...{ venue, model, cwd, settings, env, command },
    calls: (role) => model.requests.filter((request) => request.role === role).length,
    orders: () => venue.book.orders.map(({ side, status }) => `${side} ${status}`),
    predictions: join(cwd, 'data/predictions.jsonl'),
  };
}

/** Acts once, when the venue has received a matching request and has not yet answered it. */
export function onRequest({ requests }, match, act) {
  requests.push = (request) => {
    if (match.test(request.route)) {
      delete requests.push;
      act();
    }
    return Array.prototype.push.call(requests, request);
  };
}
