import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { CloudFormationClient, CreateChangeSetCommand } from '@aws-sdk/client-cloudformation';
import { afterAll, beforeAll, expect, it, vi } from 'vitest';
import { Stacks } from '../../src/adapters/aws/stacks.js';
import { readLines } from '../support/cli.js';
import { CHAT_ID, ENCRYPT_KEY, messageEvent, sealEvent } from '../support/feishu.js';
import { PLACING } from '../support/venues/venue.js';
import { REGION } from './support/moto.js';
import { startWorld, WINDOW } from './support/world.js';

const LIVE = {
  mode: 'live',
  symbols: ['BTC/USDT', 'ETH/USDT'],
  chat: { feishu: { chatId: CHAT_ID, members: [{ id: 'ou_ana', name: 'Ana', can: ['command'] }] } },
};

// One account lives through this file, so its tests run in order.
let world;
let cloud;

beforeAll(async () => {
  world = await startWorld();
  ({ cloud } = world);
  world.secrets.FEISHU_ENCRYPT_KEY = ENCRYPT_KEY;
  world.configure(LIVE);
});

afterAll(() => world?.close());

const refusal = (text) => ({ code: 1, stderr: expect.stringContaining(text) });
const stopsOf = (base) => world.venue.book.open(base).map(({ id }) => id);
const placed = () => world.venue.requests.filter(({ route }) => PLACING.test(route)).length;

async function say(text) {
  const { headers, body } = sealEvent(messageEvent({ from: 'ou_ana', text, at: cloud.clock.now() }));
  return cloud.invoke('receive-chat', { headers, body: body.toString('base64'), isBase64Encoded: true });
}

it('refuses to deploy an address on loopback, or without the secrets', async () => {
  expect(await cloud.npm('deploy')).toMatchObject(refusal('a loopback or private address'));
  expect(await cloud.deploy()).toMatchObject(refusal('needs EXCHANGE_API_KEY and EXCHANGE_API_SECRET'));
});

it('stores only the secrets that the settings use, and never takes or prints a value as an argument', async () => {
  const { EXCHANGE_API_SECRET, ...others } = world.secrets;
  const mistaken = await cloud.npm('secrets', ['EXCHANGE_API_SECRET', EXCHANGE_API_SECRET]);
  expect(mistaken).toMatchObject(refusal('Give names only'));
  await cloud.npm('secrets', [], { env: { ...others, GITHUB_TOKEN: 'unrelated' } });
  const piped = await cloud.npm('secrets', ['EXCHANGE_API_SECRET'], { input: `${EXCHANGE_API_SECRET}\n` });
  expect(piped.stdout.match(/(?<=\/tribunal\/)\S+/g).sort()).toEqual([
    'chat/FEISHU_WEBHOOK_URL',
    'exchange/EXCHANGE_API_KEY',
    'exchange/EXCHANGE_API_SECRET',
    'feeds/NEWSAPI_API_KEY',
    'inbound/FEISHU_ENCRYPT_KEY',
    'models/COMPATIBLE_API_KEY',
  ]);
  expect(JSON.stringify([mistaken, piped])).not.toContain(EXCHANGE_API_SECRET);
});

it('does not take the stack of an interrupted first deploy for a deployed one', async () => {
  const TemplateBody = JSON.stringify({ Resources: { Bucket: { Type: 'AWS::S3::Bucket' } } });
  await new CloudFormationClient().send(
    new CreateChangeSetCommand({
      StackName: 'interrupted',
      ChangeSetName: 'first',
      ChangeSetType: 'CREATE',
      TemplateBody,
    }),
  );
  expect(await new Stacks(REGION).findDeployed('interrupted')).toBeNull();
});

it('only advises on a manual run, and trades on one with execute', async () => {
  const { stdout } = await world.deploy();
  expect(stdout).toMatch(/ok +Exchange key/);
  expect(stdout).not.toContain('paused');
  expect(await world.decidedBy(() => say('/debate BTC/USDT'))).toMatchObject([{ action: { code: 'advice_only' } }]);
  expect(placed()).toBe(0);
  expect(await world.decidedBy(() => world.startExecution({ execute: true }))).toMatchObject([
    { action: { kind: 'enter' } },
  ]);
  expect(stopsOf('BTC')).toHaveLength(1);
});

it('refuses to drop the symbol, switch the mode, change the keys or destroy while the position is open', async () => {
  world.configure({ ...LIVE, symbols: ['ETH/USDT'] });
  expect(await cloud.deploy()).toMatchObject(refusal('a position in BTC/USDT, and the settings no longer list'));
  world.configure({ ...LIVE, mode: 'demo' });
  expect(await cloud.deploy()).toMatchObject(refusal('switch to binance spot demo'));
  expect(await world.storeSecrets()).toMatchObject(refusal('Its keys must stay'));
  expect(await cloud.npm('destroy', ['--data-dir', cloud.folder])).toMatchObject(
    refusal('nothing would look after it'),
  );
  expect((await world.ledger()).paused).toBe(false);
});

it('keeps the stop and doubles nothing when it is redeployed in the middle of a debate', async () => {
  const [stop] = stopsOf('BTC');
  let release;
  const held = new Promise((resolve) => {
    release = resolve;
  });
  world.model.replies.judge = () => held.then(() => ({}));
  const judged = () => world.model.requests.filter(({ role }) => role === 'judge').length;
  const before = judged();

  const decisions = await world.decidedBy(async () => {
    await cloud.tick('start-window', WINDOW);
    await vi.waitFor(() => expect(judged()).toBe(before + 2), { timeout: 120_000 });
    world.configure({ ...LIVE, capital: 12_000 });
    await world.deploy();
    await cloud.tick('start-window', WINDOW);
    await cloud.tick('watch-market');
    release();
  });

  const bySymbol = Object.fromEntries(decisions.map((decision) => [decision.symbol, decision]));
  expect(decisions).toHaveLength(2);
  expect(bySymbol).toMatchObject({
    'BTC/USDT': { action: { kind: 'hold' } },
    'ETH/USDT': { action: { kind: 'enter' } },
  });
  expect(bySymbol['ETH/USDT'].versions.config).toBe(world.account.versions.config);
  expect(judged()).toBe(before + 2);
  expect(stopsOf('BTC')).toEqual([stop]);
  expect(stopsOf('ETH')).toHaveLength(1);
  expect(placed()).toBe(4);
});

it("raises the rejected key's metric, and fails the monitor's pass", async () => {
  const fault = world.venue.failNext({
    match: /order|account/i,
    times: 1000,
    status: 401,
    body: { code: -2015, msg: 'Invalid API-key, IP, or permissions for action.' },
  });
  world.advance(1);
  expect((await cloud.tick('watch-market')).error).toBeDefined();
  expect(world.metric('key_rejected')).not.toEqual([]);
  fault.times = 0;
});

it('books a stop that filled between runs, and closes the rest on a chat command', async () => {
  world.venue.setPrice(2000, 'ETH');
  world.advance(0.5);
  await cloud.tick('watch-market');
  expect(Object.keys((await world.ledger()).positions)).toEqual(['BTC/USDT']);
  await cloud.settle();
  expect(await say('/close BTC/USDT')).toMatchObject({ result: { statusCode: 200 } });
  await cloud.settle();
  expect((await world.ledger()).positions).toEqual({});
  expect(world.venue.book.orders.filter(({ status }) => status === 'open')).toEqual([]);
});

it('exports and destroys once nothing is open, and a later deploy takes the table up again', async () => {
  const [ledger, decisions, { accountKey }] = [await world.ledger(), await world.decisions(), world.account];
  const destroyed = await cloud.npm('destroy', ['--data-dir', cloud.folder]);
  expect(destroyed).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/The table tribunal.*\$.*\n.*asset bucket.*\n.*EXCHANGE_API_KEY/),
  });
  expect(destroyed.stderr).toContain('Entries are paused during the change');
  const [account] = readdirSync(join(cloud.folder, 'export'));
  const exported = (file) => readLines(join(cloud.folder, 'export', account, file));
  expect(exported('decisions.jsonl')).toHaveLength(decisions.length);
  expect(exported('trades.jsonl').map(({ exitReason }) => exitReason)).toEqual(['close', 'stop']);
  expect(await cloud.tribunal('status')).toMatchObject(refusal('There is no stack tribunal in ap-northeast-1'));

  await world.deploy();
  expect(world.account.accountKey).toBe(accountKey);
  expect(await world.ledger()).toEqual(ledger);
  expect(await world.decisions()).toEqual(decisions);
});

it('says after a deploy that entries are still paused', async () => {
  await cloud.tribunal('pause');
  expect((await world.deploy()).stdout).toContain('Entries are paused. `tribunal resume --aws`');
});
