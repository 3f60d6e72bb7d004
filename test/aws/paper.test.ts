import { join } from 'node:path';
import { EventBridgeClient, PutEventsCommand } from '@aws-sdk/client-eventbridge';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { MemoryStore } from '../../src/adapters/memory/memory-store.js';
import { createEngine } from '../../src/local/engine.js';
import { PREDICTIONS, TCA } from '../../src/ports/collections.js';
import { readWaitingAlerts } from '../../src/steps/chat/read-waiting-alerts.js';
import { createCommittee } from '../../src/wiring/committee.js';
import { createCore } from '../../src/wiring/core.js';
import { createExchange } from '../../src/wiring/exchange.js';
import { createFeeds } from '../../src/wiring/feeds.js';
import { createMarket } from '../../src/wiring/market.js';
import { readLines } from '../support/cli.js';
import { count, monthlyBill } from './support/bill.js';
import { resourcesOf } from './support/template.js';
import { MINUTE, startWorld, WINDOW } from './support/world.js';

// One account lives through this file, so its tests run in order.
let world;
let cloud;
let embedded;
let firstRun;

beforeAll(async () => {
  world = await startWorld();
  ({ cloud } = world);
  world.configure();
  world.news.stories.push({
    outlet: 'rss',
    title: 'Bitcoin holds its range before the weekend',
    time: WINDOW - 90 * MINUTE,
  });
  await world.storeSecrets();
  const { stdout } = await world.deploy();
  expect(stdout).toMatch(/Deployed tribunal in ap-northeast-1: BTC\/USDT on binance spot paper/);
  expect(stdout).toMatch(/ok +Exchange: binance answers/);

  const { settings, secrets } = world;
  const { installation, accountKey } = world.account;
  const notifier = { notify() {}, async flush() {} };
  const parts = {
    settings,
    secrets,
    installation,
    accountKey,
    notifier,
    store: new MemoryStore(),
    clock: { now: cloud.clock.now, sleep: async () => {} },
  };
  const market = createMarket(settings, parts.clock);
  const ports = {
    market,
    exchange: createExchange({ ...parts, market }),
    feeds: createFeeds(parts),
    committee: await createCommittee(parts),
  };
  embedded = { ...createCore(parts), ...ports };
});

afterAll(() => world?.close());

/** The two runs are seconds apart, so their clock readings, and the order ids made from them, are left out. */
const timeless = (record) =>
  JSON.parse(
    JSON.stringify(record, (key, value) => (/^(asOf|time|openedAt|delayMs|orderId)$/.test(key) ? undefined : value)),
  );
const listed = async ({ store }, collection) => timeless((await store.list(collection)).map(({ value }) => value));

async function expectSameAsEmbedded(decision, trigger) {
  expect(timeless(decision)).toEqual(timeless(await createEngine(embedded).run(trigger)));
  for (const collection of [PREDICTIONS, TCA]) {
    expect(await listed(world.account, collection)).toEqual(await listed(embedded, collection));
  }
}

const delivered = (type) => cloud.events.filter(({ event }) => event['detail-type'] === type);
const watchMarket = async () => expect((await cloud.tick('watch-market')).error).toBeUndefined();

describe('the cycle', () => {
  it('goes from a scheduled window to a paper long, with the same records as the embedded engine', async () => {
    await watchMarket();
    firstRun = await count(cloud, () => cloud.tick('start-window', WINDOW));
    const [decision, ...others] = await world.decisions();
    expect(others).toEqual([]);
    expect(decision).toMatchObject({
      id: '20260601-001',
      trigger: 'schedule',
      status: 'decided',
      action: { kind: 'enter', side: 'long' },
    });
    expect(decision.analysts.technical.passages).not.toEqual([]);
    expect((await world.ledger()).positions['BTC/USDT'].stop).toBe(decision.action.stop);
    await expectSameAsEmbedded(decision, { kind: 'schedule' });
  });

  it('tells the chat group, and logs each task under the decision id', () => {
    expect(world.chat.texts().filter((text) => text.includes('20260601-001'))).toHaveLength(3);
    const lines = cloud.lambdas.logs
      .map((line) => JSON.parse(line))
      .filter(({ decisionId }) => decisionId === '20260601-001');
    expect([...new Set(lines.map((line) => line.function_name))].sort()).toEqual(
      ['analyse', 'argue', 'detect-regime', 'execute', 'gate', 'judge', 'open', 'record'].map(
        (job) => `tribunal-${job}`,
      ),
    );
  });

  it('starts no second debate for a repeated delivery, whether it is stopped at the window, the name or the key', async () => {
    const calls = world.model.requests.length;
    const key = 'schedule:BTC/USDT:2026-06-01T00:00:00.000Z';
    const repeats = await world.decidedBy(async () => {
      expect(await cloud.tick('start-window', WINDOW)).toEqual({ result: { started: false } });
      await world.account.trigger({ kind: 'schedule', symbol: 'BTC/USDT', key, execute: false });
      await world.startExecution({ kind: 'schedule', key });
    });
    expect(repeats).toEqual([]);
    expect(await cloud.executions()).toHaveLength(2);
    expect(world.model.requests).toHaveLength(calls);
  });

  it('goes on without an analyst that fails, as the embedded engine does', async () => {
    world.model.replies.technical = 'no JSON here';
    const [decision] = await world.decidedBy(() => world.startExecution({}));
    expect(decision).toMatchObject({ trigger: 'manual', status: 'decided', analysts: { technical: { failed: true } } });
    await expectSameAsEmbedded(decision, {});
    delete world.model.replies.technical;
  });

  it('fails the run when the judge fails, as the embedded engine does', async () => {
    world.model.replies.judge = 'no JSON here';
    const trigger = { symbol: 'btc/usdt', question: 'Is the trend tiring?' };
    const [decision] = await world.decidedBy(() => world.startExecution(trigger));
    expect(decision).toMatchObject({ status: 'failed', verdict: null, briefing: { question: trigger.question } });
    expect((await cloud.executions()).filter(({ status }) => status === 'FAILED')).toHaveLength(1);
    expect(world.chat.texts().at(-1)).toContain(`Run ${decision.id} failed`);
    await expectSameAsEmbedded(decision, trigger);
    delete world.model.replies.judge;
  });

  it('records a run whose input is not valid as failed, with the reason', async () => {
    const [decision] = await world.decidedBy(() => world.startExecution({ symbl: 'BTC/USDT' }));
    expect(decision).toMatchObject({ status: 'failed', error: expect.stringContaining('symbl') });
  });
});

it('costs at most $5 a month on the default schedule, with no free allowance and a position always open', async () => {
  const fiveMinutes = await count(cloud, async () => {
    for (let minute = 0; minute < 5; minute++) {
      world.advance(1);
      await watchMarket();
      await cloud.tick('watch-news');
    }
  });
  const minute = Object.fromEntries(Object.entries(fiveMinutes).map(([name, value]) => [name, value / 5]));
  const bill = monthlyBill(cloud.template, { minute, run: firstRun, runsADay: 4 });
  const total = Object.values(bill).reduce((a, b) => a + b);
  console.table({ minute, run: firstRun });
  console.table({ ...bill, total });
  expect(total).toBeLessThanOrEqual(5);
});

describe('the triggers', () => {
  it('starts one run for a spike, even when the first put fails and the event then comes twice', async () => {
    world.venue.setPrice(62_400);
    world.advance(2);
    cloud.intercept = (target) =>
      target === 'AWSEvents.PutEvents' && { FailedEntryCount: 1, Entries: [{ ErrorCode: 'InternalFailure' }] };
    expect((await cloud.tick('watch-market')).error.errorMessage).toContain('InternalFailure');
    cloud.intercept = undefined;

    world.advance(15);
    const decisions = await world.decidedBy(async () => {
      await watchMarket();
      await cloud.settle();
      const [{ job, event }] = delivered('PriceSpike');
      expect((await cloud.invoke(job, event)).error).toBeUndefined();
    });
    expect(decisions).toMatchObject([
      { trigger: 'price_spike', briefing: { question: 'The price has risen 4.0% within 10 minutes.' } },
    ]);
  });

  it('starts one run for a price that stays 6% from the entry', async () => {
    world.venue.setPrice(63_700);
    const decisions = await world.decidedBy(async () => {
      for (const minutes of [1, 1, 30]) {
        world.advance(minutes);
        await watchMarket();
        await cloud.settle();
      }
    });
    expect(decisions).toMatchObject([{ trigger: 'price_deviation', status: 'decided' }]);
    expect(delivered('PriceDeviation')).toHaveLength(1);
  });

  it('starts one run for major news, and sends no headline towards the exchange keys', async () => {
    world.model.replies.judge = { next_review_hours: 1 };
    const time = cloud.clock.now();
    world.news.stories.push(
      { outlet: 'rss', title: 'Bitcoin custodian hacked for $400 million', time },
      { outlet: 'api', title: 'Attackers drained wallets holding 6,000 BTC', time },
    );
    world.advance(21);
    const decisions = await world.decidedBy(async () => {
      await cloud.tick('watch-news');
      await cloud.tick('watch-news');
    });
    expect(decisions).toMatchObject([
      { trigger: 'major_news', briefing: { question: expect.stringContaining('a hack') } },
    ]);
    expect(JSON.stringify(delivered('MajorNews'))).not.toMatch(/custodian|Attackers/);
    delete world.model.replies.judge;
  });

  it('starts the review that the judge asked for', async () => {
    world.advance(61);
    expect(await world.decidedBy(watchMarket)).toMatchObject([{ trigger: 'review_due' }]);
    expect(delivered('ReviewDue')).toHaveLength(1);
  });

  const signal = (detail, DetailType = 'Signal') =>
    new EventBridgeClient().send(
      new PutEventsCommand({
        Entries: [{ EventBusName: 'tribunal', Source: 'my.screener', DetailType, Detail: JSON.stringify(detail) }],
      }),
    );

  it('debates a Signal once, and no other within the cooldown', async () => {
    const detail = { symbol: 'BTC/USDT', question: 'Funding has turned negative.', id: 'alert-1' };
    const decisions = await world.decidedBy(async () => {
      for (const id of ['alert-1', 'alert-1', 'alert-2']) await signal({ ...detail, id });
    });
    expect(decisions).toMatchObject([{ trigger: 'signal', briefing: { question: detail.question } }]);
  });

  it("takes no order from a Signal, and none of the monitor's events from another source", async () => {
    world.advance(6);
    const decisions = await world.decidedBy(async () => {
      await signal({ symbol: 'BTC/USDT', execute: true, side: 'long' });
      await signal({ symbol: 'DOGE/USDT' });
      await signal({ kind: 'price_spike', key: 'mine' }, 'PriceSpike');
    });
    expect(decisions).toEqual([]);
    expect(cloud.lambdas.invocations.slice(-2).map(({ error }) => error.errorMessage)).toEqual([
      expect.stringContaining('takes only symbol, question and id'),
      expect.stringContaining('DOGE/USDT, which is not among the symbols'),
    ]);
  });

  it('counts a window that was never started as missed, once, and does not start it late', async () => {
    world.setTime(WINDOW + 275 * MINUTE);
    await world.decidedBy(async () => {
      expect(await cloud.tick('start-window', WINDOW + 240 * MINUTE)).toEqual({ result: { started: false } });
      await watchMarket();
      await watchMarket();
    });
    expect(world.metric('missed_window')).toEqual([1]);
    expect(world.chat.texts().filter((text) => text.includes('04:00:00.000Z was missed'))).toHaveLength(1);
  });
});

it('fails the call for a chat message that a channel refuses, which Lambda then keeps as a dead letter', async () => {
  const event = { detail: { notices: [{ kind: 'text', text: 'Hello' }] } };
  world.chat.script('feishu', { status: 404, body: 'No such hook' });
  expect((await cloud.invoke('notify', event)).error.errorMessage).toContain('did not take a message');
  expect(await cloud.invoke('notify', event)).toEqual({ result: { notices: 1 } });
  expect(resourcesOf(cloud.template, 'AWS::Lambda::EventInvokeConfig')).toContainEqual(
    expect.objectContaining({
      FunctionName: expect.stringMatching(/^notify/),
      MaximumRetryAttempts: 0,
      DestinationConfig: { OnFailure: { Destination: expect.stringMatching(/^DeadLetters/) } },
    }),
  );
});

it('keeps an alert in the table through a chat outage, and the minute’s tick has it sent once', async () => {
  const waiting = () => readWaitingAlerts({ store: world.account.store, clock: cloud.clock });
  const outage = world.chat.script('feishu', ...Array(9).fill({ status: 503, body: 'down' }));
  const [decision] = await world.decidedBy(() => world.startExecution({ symbl: 'ETH/USDT' }));
  expect(await waiting()).toMatchObject([
    { code: 'run_failed', waitsFor: [{ channel: 'feishu', problem: 'HTTP 503 down' }] },
  ]);
  outage.length = 0;
  const before = world.chat.posts.length;
  for (const _minute of [1, 2]) {
    world.advance(1);
    await cloud.tick('watch-news');
    await cloud.settle();
  }
  const sent = world.chat.texts().slice(before);
  expect(sent.filter((text) => text.includes(decision.id))).toEqual([
    expect.stringMatching(/failed[\s\S]*Raised: 2026-/),
  ]);
  expect(await waiting()).toEqual([]);
});

describe('--aws', () => {
  it('works on the deployed account, whatever the local settings say', async () => {
    cloud.configure({ symbols: ['ETH/USDT'], exchange: { id: 'okx' } });
    expect((await cloud.tribunal('status', '--json')).stdout).toContain('BTC/USDT');
    await cloud.tribunal('pause');
    expect((await world.ledger()).paused).toBe(true);
    await cloud.tribunal('resume');
    expect((await world.ledger()).paused).toBe(false);
    expect(await cloud.tribunal('trigger', 'ETH/USDT')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('not deployed'),
    });
  });

  it('triggers a run and prints its verdict', async () => {
    const decision = (await cloud.tribunal('trigger', '--query', 'Hold on?', '--json')).json();
    expect(decision).toMatchObject({
      id: (await world.decisions()).at(-1).id,
      status: 'decided',
      verdict: { signal: 'BUY' },
    });
  });

  it('closes the position in the function that has the keys, and exports the records', async () => {
    expect((await cloud.tribunal('close', 'BTC/USDT')).code).toBe(0);
    expect((await world.ledger()).positions).toEqual({});

    const { folder } = (await cloud.tribunal('export', '--json')).json();
    const ids = (await world.decisions()).map(({ id }) => id);
    expect(readLines(join(folder, 'predictions.jsonl')).map(({ id }) => id)).toEqual(ids);
    expect(readLines(join(folder, 'decisions.jsonl')).map(({ id }) => id)).toEqual(ids);
    expect(readLines(join(folder, 'tca_log.jsonl')).map(({ purpose }) => purpose)).toEqual(['entry', 'exit']);
    expect(readLines(join(folder, 'trades.jsonl'))).toMatchObject([{ id: ids[0], exitReason: 'close' }]);
  });
});

it('has put no secret in a log, an event or the template', () => {
  const everything = JSON.stringify([cloud.lambdas.logs, cloud.lambdas.invocations, cloud.template]);
  for (const secret of Object.values(world.secrets)) expect(everything).not.toContain(secret);
  expect(world.model.requests[0].headers.authorization).toBe(`Bearer ${world.secrets.COMPATIBLE_API_KEY}`);
});
