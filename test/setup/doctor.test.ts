import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, it, onTestFinished, vi } from 'vitest';
import { doctor, runCheck } from '../../src/cli/setup/doctor.js';
import { scratch, tribunal, writeConfig } from '../support/cli.js';
import { startChatServer } from '../support/feishu.js';
import { startModelServer } from '../support/model-server.js';
import { startVenue } from '../support/venues/venue.js';

afterEach(() => {
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
  process.exitCode = undefined;
});

async function started(server) {
  const running = await server;
  onTestFinished(() => running.close());
  return running;
}

function writeEnv(folder, secrets, mode = 0o600) {
  const lines = Object.entries(secrets).map((entry) => entry.join('='));
  writeFileSync(join(folder, '.env'), lines.join('\n'), { mode });
}

/** Runs in this process, and gives each finding as "status name: detail". */
async function examine(settings, secrets = {}, { envMode = 0o600, ...options } = {}) {
  const folder = scratch();
  writeConfig(folder, { feeds: { enabled: false }, ...settings });
  writeEnv(folder, secrets, envMode);
  const write = vi.spyOn(process.stdout, 'write').mockReturnValue(true);
  await doctor({ config: join(folder, 'config.yaml'), dataDir: join(folder, 'data'), json: true, ...options });
  const { ok, checks } = JSON.parse(write.mock.lastCall[0]);
  expect(process.exitCode).toBe(ok ? undefined : 1);
  const lines = checks.map(({ status, name, detail }) => `${status} ${name}: ${detail}`);
  return { ok, names: checks.map(({ name }) => name), problems: lines.filter((line) => !line.startsWith('ok')), lines };
}

it('passes a sound live set-up, placing no order and posting no message', async () => {
  const [venue, model, chat] = await Promise.all([startVenue(), startModelServer(), startChatServer()].map(started));
  const settings = { capital: 100, exchange: { ...venue.settings, mode: 'live' }, llm: model.llm };
  const { ok, names, problems, lines } = await examine(settings, { ...venue.secrets, ...chat.secrets.feishu });
  expect({ ok, problems }).toEqual({ ok: true, problems: [] });
  expect(names).toEqual(
    expect.arrayContaining([
      'Settings',
      'Keys',
      'Exchange',
      'Clock',
      'Exchange key',
      'Account mode',
      'Model',
      'Chat feishu',
    ]),
  );
  expect(names).not.toContain('AWS');
  expect(venue.requests.filter(({ method }) => method !== 'GET')).toEqual([]);
  expect([model.requests.length, chat.posts.length]).toEqual([1, 0]);
  expect(lines.join()).not.toMatch(/hidden|loopback-(key|secret)/);
});

it('fails a key that may withdraw, and warns of a .env that others can read', async () => {
  const venue = await started(startVenue());
  venue.book.rights.withdraw = true;
  const { problems } = await examine({ capital: 100, exchange: { ...venue.settings, mode: 'live' } }, venue.secrets, {
    envMode: 0o644,
  });
  expect(problems).toEqual([
    expect.stringMatching(/^warn Keys.*chmod 600/),
    expect.stringMatching(/^fail Exchange key.*withdraw/),
  ]);
});

it('reports a refused region, missing keys and a refusing chat bot in one run', async () => {
  const [venue, chat] = await Promise.all([startVenue(), startChatServer()].map(started));
  venue.failNext({ status: 451, body: 'restricted location', times: 99 });
  chat.script('feishu', { body: { code: 19024, msg: 'Key Words Not Found' } });
  const feishu = { chatId: 'oc_1', members: [{ id: 'ou_1', name: 'Owner', can: ['command'] }] };
  const settings = { exchange: { ...venue.settings, mode: 'demo' }, chat: { feishu } };
  const { problems, lines } = await examine(
    settings,
    { ...chat.secrets.feishu, ...chat.secrets.slack },
    { sendTest: true },
  );
  expect(problems).toEqual([
    'fail Keys: Set EXCHANGE_API_KEY, EXCHANGE_API_SECRET in .env or in the environment.',
    expect.stringMatching(/^fail Exchange: .*region/),
    expect.stringMatching(/^fail Chat feishu: .*keywords/),
    expect.stringMatching(/^fail Feishu events: .*FEISHU_ENCRYPT_KEY/),
  ]);
  expect(lines).toContain('ok Chat slack: Took a test message.');
});

it('only warns of a dead feed and a wrong clock', async () => {
  const venue = await started(startVenue({ clock: { now: () => Date.now() - 30_000 } }));
  const others = ['derivatives', 'coinMetrics', 'dominance', 'stablecoins', 'newsApi', 'rss'];
  const feeds = {
    ...Object.fromEntries(others.map((name) => [name, { enabled: false }])),
    fearGreed: { baseUrl: venue.settings.baseUrl },
  };
  const { ok, problems } = await examine({ exchange: venue.settings, feeds });
  expect(ok).toBe(true);
  expect(problems).toEqual([
    expect.stringMatching(/^warn Clock.*time sync/),
    expect.stringMatching(/^warn Feed.*feeds\.fearGreed\.enabled/),
  ]);
});

it('with --aws, asks AWS and not the exchange', async () => {
  const venue = await started(startVenue());
  vi.stubEnv('AWS_ENDPOINT_URL', venue.settings.baseUrl);
  const { names, problems } = await examine({ exchange: venue.settings }, {}, { aws: true });
  expect(names).not.toContain('Exchange');
  expect(problems).toEqual([expect.stringMatching(/^fail AWS/)]);
});

it('gives up on a check that never answers', async () => {
  expect(await runCheck({ name: 'Stuck', deadlineMs: 1, run: () => new Promise(() => {}) })).toEqual([
    { name: 'Stuck', status: 'fail', detail: expect.stringContaining('No answer') },
  ]);
});

it('exits non-zero with the remedy for a mistyped setting', async () => {
  const folder = scratch();
  writeConfig(folder, { symbol: ['BTC/USDT'] });
  const { code, stdout } = await tribunal(['doctor'], { cwd: folder });
  expect(code).toBe(1);
  expect(stdout).toMatch(/^fail {2}Settings .*Did you mean "symbols"/);
});
