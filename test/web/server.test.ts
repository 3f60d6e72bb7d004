import { once } from 'node:events';
import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { storeWith } from '../../src/ports/store-with.js';
import { runDirect } from '../../src/steps/cycle/direct-runner.js';
import { accountSource } from '../../src/web/account-source.js';
import { serveDashboard } from '../../src/web/server.js';
import { scratch, tribunal, writeConfig } from '../support/cli.js';
import { testContext, verdictOf } from '../support/context.js';
import { tradedAccount } from './traded-account.js';

let dashboard;
let decisions;
beforeAll(async () => {
  const account = await tradedAccount(130);
  decisions = account.decisions;
  const refuse = () => Promise.reject(new Error('The dashboard wrote to the store.'));
  const store = storeWith(account.context.store, { put: refuse, set: refuse, remove: refuse });
  dashboard = await serveDashboard(accountSource({ ...account.context, store }), 0);
});
afterAll(() => dashboard.close());

/** Unlike fetch, this can send any Host header. It always connects to the test's own server. */
async function ask(path, { base = dashboard.url, ...options } = {}) {
  const [response] = await once(request(new URL(path, base), options).end(), 'response');
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}
const read = async (path, options) => JSON.parse((await ask(path, options)).body);

test.each([
  ['a name that another site points at this machine', { host: 'other.example:8420' }],
  ['a name that only starts like ours', { host: 'localhost.other.example' }],
  ['another origin', { origin: 'https://other.example' }],
  ['another port of this machine', { origin: 'http://127.0.0.1:1' }],
  ['a file or a sandboxed frame', { origin: 'null' }],
  ['a script tag on another site', { 'sec-fetch-site': 'cross-site' }],
])('%s is refused', async (_, headers) => {
  const answer = await ask('api/overview', { headers });
  expect(answer.status).toBe(403);
  expect(answer.body).not.toContain('equity');
});

test('a tunnel to another local port and a link from elsewhere both work', async () => {
  expect(
    (await ask('api/overview', { headers: { host: 'localhost:9000', origin: 'http://localhost:9000' } })).status,
  ).toBe(200);
  expect((await ask('/', { headers: { 'sec-fetch-site': 'cross-site' } })).status).toBe(200);
});

test('it listens on loopback, under a strict policy, and takes no writes', async () => {
  expect(dashboard.url).toMatch(/^http:\/\/127\.0\.0\.1:/);
  const { headers } = await ask('/');
  expect(headers['content-security-policy']).toMatch(/^default-src 'none'.*frame-ancestors 'none'$/);
  expect(headers['content-security-policy']).not.toContain('unsafe');
  expect((await ask('api/overview', { method: 'POST' })).status).toBe(405);
  const { id } = decisions[0];
  for (const path of [
    'overview',
    'equity',
    'pulse',
    'rows',
    `debate?id=${id}`,
    `calls?id=${id}`,
    'chart?symbol=BTC/USDT&count=9',
  ]) {
    expect((await ask(`api/${path}`)).status, path).toBe(200);
  }
});

test('a bad id is explained, and an unknown one is nothing', async () => {
  expect(await ask('api/debate?id=yesterday')).toMatchObject({
    status: 400,
    body: expect.stringContaining('20250711-001'),
  });
  expect(await read('api/debate?id=19990101-001')).toBeNull();
});

test("the equity curve has a point a day, at the account's equity and the day's first price", async () => {
  const curve = await read('api/equity');
  const { equity } = await read('api/overview');
  expect(curve).toHaveLength(131);
  expect(equity).not.toBe(10_000);
  expect(curve.at(-1).equity).toBeCloseTo(equity);
  const bought = 10_000 / (1.001 * 1.0002);
  expect(curve.at(-1).buyAndHold).toBeCloseTo((bought * decisions.at(-1).briefing.price) / decisions[0].briefing.price);
  expect(await read('api/equity')).toEqual(curve);
});

test('pages hold every decision once, newest first', async () => {
  const first = await read('api/rows');
  const second = await read(`api/rows?before=${first.rows.at(-1).id}`);
  expect([first.more, second.more]).toEqual([true, false]);
  expect([...first.rows, ...second.rows].map(({ id }) => id)).toEqual(decisions.map(({ id }) => id).reverse());
});

test('the command serves an empty account, names a taken port, and stops on Ctrl+C', async () => {
  const cwd = scratch();
  writeConfig(cwd, { exchange: { baseUrl: dashboard.url }, capital: 2500 });
  const running = tribunal(['dashboard', '--port', '0', '--json'], { cwd });
  try {
    const { url } = await vi.waitFor(() => JSON.parse(running.output.stdout), 30_000);
    expect(await read('api/overview', { base: url })).toMatchObject({ equity: 2500, mode: 'paper', trades: [] });
    const second = await tribunal(['dashboard', '--port', new URL(url).port], { cwd });
    expect(second).toMatchObject({ code: 1, stderr: expect.stringContaining('Choose another with --port') });
  } finally {
    running.child.kill('SIGINT');
  }
  expect((await running).code).toBe(0);
});

test("the overview gives each position's risk at its stop, and the account's against its cap", async () => {
  const settings = { risk: { profile: 'table', maxOpenRiskPct: 10 }, exchange: { feeBps: 0, slippageBps: 0 } };
  const context = testContext({ settings });
  const { committee } = context;
  context.committee = { ...committee, judge: async (briefing) => verdictOf(briefing) };
  await runDirect(context, { kind: 'manual' });
  const { positions, openRiskPct, maxOpenRiskPct } = await accountSource(context).overview();
  // Three quarters of 10,000, with a stop 3% away.
  expect(positions[0].risk).toBeCloseTo(225, 2);
  expect(openRiskPct).toBeCloseTo(2.25, 4);
  expect(maxOpenRiskPct).toBe(10);
});
