import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { redact } from '../../src/adapters/ccxt/redact.js';
import { scratch, tribunal, writeConfig } from '../support/cli.js';
import { eventually, liveFolder, onRequest } from '../support/live-folder.js';
import { PLACING, startVenue, VENUE_MARKETS } from '../support/venues/venue.js';

const ACCOUNT_ID = '918273645';

async function setUp(options = {}, mode = 'demo') {
  const [venue, cwd] = [await startVenue({ accountId: ACCOUNT_ID, ...options }), scratch()];
  onTestFinished(() => venue.close());
  writeConfig(cwd, { capital: 1000, exchange: { ...venue.settings, mode } });
  return { venue, cwd, command: (...args) => tribunal(args, { cwd, env: venue.secrets }) };
}

it.for(VENUE_MARKETS)('passes on $id $market, and saves the replies privately, without secrets', async (options) => {
  const { venue, cwd, command } = await setUp(options);
  const { code, json } = await command('doctor', '--rehearse', '--json');
  expect([code, json()]).toMatchObject([0, { ok: true, symbol: 'BTC/USDT', left: [] }]);
  const file = join(cwd, json().file);
  const text = readFileSync(file, 'utf8');
  const routes = (requests) => requests.map(({ route }) => route).sort();
  expect(routes(JSON.parse(text).replies)).toEqual(routes(venue.requests));
  expect(text).toContain(venue.book.orders[0].clientId);
  const signatures = venue.requests.flatMap(
    ({ params, headers }) => params.signature ?? headers['ok-access-sign'] ?? headers['x-bapi-sign'] ?? [],
  );
  expect(signatures.length).toBeGreaterThan(10);
  for (const secret of [...Object.values(venue.secrets), ...signatures, ACCOUNT_ID, '127.0.0.1'])
    expect(text).not.toContain(secret);
  expect(statSync(file).mode & 0o777).toBe(0o600);
});

it('says which assumptions held, and leaves no trace in the ledger', async () => {
  const { cwd, command } = await setUp({ id: 'okx' });
  const status = async () => ({ ...(await command('status', '--json')).json(), asOf: null });
  const before = await status();
  const { stdout } = await command('doctor', '--rehearse', 'eth/usdt');
  expect(stdout).toMatch(
    /held +A resting spot stop locks its coins[\s\S]*not shown +Funding[\s\S]*on ETH\/USDT passed/,
  );
  expect(await status()).toEqual(before);
  expect(readdirSync(join(cwd, 'data')).filter((name) => name.endsWith('.jsonl'))).toEqual([]);
});

it.for(['live', 'paper'])('refuses %s mode before any request', async (mode) => {
  const { venue, command } = await setUp({}, mode);
  expect(await command('doctor', '--rehearse')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('Set exchange.mode to demo'),
  });
  expect(venue.requests).toEqual([]);
});

it('refuses while `run` is running, and a symbol that the ledger holds', async () => {
  const { venue, cwd, settings, command } = await liveFolder();
  writeConfig(cwd, { ...settings, exchange: { ...venue.settings, mode: 'demo' } });
  await command('debate');
  expect((await command('doctor', '--rehearse')).stderr).toContain('Tribunal has a position or an order on BTC/USDT');
  const running = command('run');
  await eventually(() => expect(running.output.stderr).toContain('Running'));
  expect((await command('doctor', '--rehearse', 'ETH/USDT')).stderr).toContain('is running');
  expect(venue.book.orders).toHaveLength(2);
});

it('cleans up after Ctrl-C, and exits 1', async () => {
  const { venue, command } = await setUp({ market: 'perpetual' });
  const running = command('doctor', '--rehearse', '--json');
  onRequest(venue, PLACING, () => running.child.kill('SIGINT'));
  const { code, json } = await running;
  expect([code, json().left, venue.book.position('BTC').toFixed(), venue.book.open('BTC')]).toEqual([1, [], '0', []]);
});

it('says what to look for after a second Ctrl-C', async () => {
  const { venue, command } = await setUp();
  const running = command('doctor', '--rehearse');
  venue.failNext({ match: PLACING, handled: true, stall: true });
  onRequest(venue, PLACING, () => {
    const pressing = setInterval(() => running.child.kill('SIGINT'), 200);
    onTestFinished(() => clearInterval(pressing));
  });
  expect(await running).toMatchObject({ code: 130, stderr: expect.stringContaining('id starts with trbrehearse') });
});

it('hides what venues repeat in their errors', () => {
  const replies = [
    { code: -2015, msg: 'Invalid API-key, IP, or permissions for action, request ip: 203.0.113.7' },
    { retMsg: 'error sign! origin_string[1700000000000my-key5000symbol=BTCUSDT]' },
    { msg: 'Your IP 2001:db8::17 is not included in your API key’s my-key IP whitelist. User 4455667 at 12:30:45.' },
    { result: { id: '13770661', apiKey: 'my-key', userID: 4455667, ips: ['198.51.100.2'], readOnly: 0 } },
    { data: [{ uid: '4455667', mainUid: '4455660', label: 'Mine', px: '60000.5', ordId: '312269865356374016' }] },
  ];
  expect(redact(replies, ['my-key'])).toEqual([
    { code: -2015, msg: 'Invalid API-key, IP, or permissions for action, request ip: …' },
    { retMsg: 'error sign! …' },
    { msg: 'Your IP … is not included in your API key’s … IP whitelist. User … at 12:30:45.' },
    { result: { id: '…', apiKey: '…', userID: '…', ips: '…', readOnly: 0 } },
    { data: [{ uid: '…', mainUid: '…', label: '…', px: '60000.5', ordId: '312269865356374016' }] },
  ]);
});
