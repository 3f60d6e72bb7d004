import { PutItemCommand } from '@aws-sdk/client-dynamodb';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { ReplayClock } from '../../src/adapters/clock/clocks.js';
import { parseSettings } from '../../src/config/parse-settings.js';
import { DAY_MS, HOUR_MS } from '../../src/domain/time.js';
import { QUEUE, RunQueue } from '../../src/local/scheduler-queue.js';
import { DECISIONS } from '../../src/ports/collections.js';
import { readScoreboard } from '../../src/steps/reflection/read-scoreboard.js';
import { reflect } from '../../src/steps/reflection/reflect.js';
import { closePositions } from '../../src/steps/trading/close-positions.js';
import { reconcile } from '../../src/steps/trading/reconcile.js';
import { readStatus } from '../../src/steps/trading/status.js';
import { createCommittee } from '../../src/wiring/committee.js';
import { accountKeyOf, createCore, installationOf } from '../../src/wiring/core.js';
import { createExchange } from '../../src/wiring/exchange.js';
import { createFeeds } from '../../src/wiring/feeds.js';
import { createMarket } from '../../src/wiring/market.js';
import { trendingMarket } from '../support/context.js';
import { startModelServer } from '../support/model-server.js';
import { releasedFolder, releasedItems, releasedVenue, scene } from './released.js';
import { collectionsIn } from './stored-shapes.js';
import { dynamoTable, localTable } from './tables.js';

const SYMBOL = 'BTC/USDT';
const collections = await collectionsIn();

async function deployedTable() {
  const table = await dynamoTable();
  for (const Item of releasedItems) await table.client.send(new PutItemCommand({ TableName: table.name, Item }));
  return table;
}

describe.each([
  ['a data folder', () => localTable(releasedFolder())],
  ['DynamoDB', deployedTable],
])('what release 0b72628 left in %s', (_name, openTable) => {
  async function openAccount(mode, more = {}) {
    // Working items expire by the real date.
    vi.setSystemTime(scene.time);
    onTestFinished(() => vi.useRealTimers());
    const clock = new ReplayClock(0);
    const venue = await releasedVenue((time) => Object.assign(clock, { time }), clock.now.bind(clock));
    const exchange = { ...venue.settings, mode };
    const settings = parseSettings({ ...scene.settings, exchange, feeds: { enabled: false }, ...more });
    const table = await openTable();
    const installation = await installationOf(table);
    const accountKey = accountKeyOf(installation, settings.exchange);
    const notices = [];
    const notifier = { notify: (notice) => notices.push(notice), flush: async () => {} };
    const core = createCore({ settings, installation, accountKey, store: table.storeFor(accountKey), clock, notifier });
    const parts = { ...core, secrets: venue.secrets, market: createMarket(settings, clock) };
    const ports = {
      exchange: createExchange(parts),
      feeds: createFeeds(parts),
      committee: await createCommittee(parts),
    };
    const alerts = () => notices.filter(({ kind }) => kind === 'alert');
    return { context: { ...parts, ...ports }, clock, venue, alerts };
  }

  it('opens whole', async () => {
    const table = await openTable();
    for (const [pk, items] of groupedByPartition()) {
      const [, accountKey, name] = /(.*)#(.*)/.exec(pk);
      const collection = collections.find((each) => each.name === name);
      const entries = await table.storeFor(accountKey).list(collection);
      const expected = items.map(({ sk, version, format, body }) => ({
        key: sk.S,
        version: Number(version.N),
        value: collection.format === Number(format.N) ? JSON.parse(body.S) : expect.anything(),
      }));
      expect(entries, pk).toEqual(expected);
    }
  });

  it.each(['paper', 'live'])('gives the %s status and scoreboard that the release printed', async (mode) => {
    const { context } = await openAccount(mode);
    const { asOf, elsewhere, scoreboard, ...printed } = scene.status[mode];
    expect(await readStatus(context)).toMatchObject(printed);
    expect(await readScoreboard(context)).toEqual(scoreboard);
  });

  it('adds new scores to the old totals', async () => {
    const { context, clock } = await openAccount('paper');
    clock.time += 2 * DAY_MS;
    for (const symbol of scene.settings.symbols) await reflect(context, symbol);
    const { scored, waiting, agents } = await readScoreboard(context);
    expect([scored, waiting, ...new Set(agents.map(({ calls }) => calls))]).toEqual([8, 0, 8]);
  });

  it('has its unfinished runs finished, without hearing anyone twice', async () => {
    const model = await startModelServer({ replies: { judge: { signal: 'HOLD' } } });
    onTestFinished(() => model.close());
    const schedule = { ...scene.settings.schedule, staggerSeconds: 0 };
    const { context, clock, alerts } = await openAccount('live', { llm: model.llm, schedule });
    clock.time += 300_000;
    const warnings = [];
    const queue = new RunQueue(context, new AbortController().signal, (line) => warnings.push(line));
    expect(await queue.resume()).toBe(2);
    await queue.settle();

    const decisions = (await context.store.list(DECISIONS)).map(({ value }) => value);
    expect(decisions.map(({ symbol, status }) => `${symbol} ${status === 'failed'}`)).toEqual([
      'BTC/USDT false',
      'BTC/USDT false',
      'ETH/USDT false',
    ]);
    expect(decisions[1]).toMatchObject({ id: '20240331-002', status: 'decided', bull: { confidence: 70 } });
    const heard = model.requests.filter(({ text }) => !text.includes('ETH/USDT')).map(({ role }) => role);
    expect(heard).toEqual(['judge']);
    expect([await context.store.list(QUEUE), warnings, alerts()]).toEqual([[], [], []]);
  });

  it.each(['paper', 'live'])('has its %s position trailed and closed', async (mode) => {
    const { context, clock, venue, alerts } = await openAccount(mode);
    const [before] = scene.status[mode].positions;
    const resting = () => venue.book.orders.filter(({ status }) => status === 'open');
    const [releasedStop] = resting().map(({ clientId }) => clientId);
    clock.time += 5 * DAY_MS + 3 * HOUR_MS;
    venue.setPrice(trendingMarket().candles.findLast(({ time }) => time <= clock.time).open);
    await reconcile(context, SYMBOL);

    const [trailed] = (await readStatus(context)).positions;
    expect(trailed).toMatchObject({ id: before.id, quantity: before.quantity, stopRests: true });
    expect(Number(trailed.stop)).toBeGreaterThan(Number(before.stop));
    if (mode === 'live') {
      expect(resting().map(({ stopPrice }) => Number(stopPrice))).toEqual([Number(trailed.stop)]);
      expect(resting()[0].clientId).not.toBe(releasedStop);
    }

    const { results } = await closePositions(context, { all: true });
    expect(results).toMatchObject([{ trade: { id: before.id, entryPrice: before.entryPrice, exitReason: 'close' } }]);
    expect([(await readStatus(context)).positions, alerts()]).toEqual([[], []]);
    if (mode === 'live') expect(resting()).toEqual([]);
  });
});

function groupedByPartition() {
  const partitions = new Map();
  for (const item of releasedItems) partitions.set(item.pk.S, [...(partitions.get(item.pk.S) ?? []), item]);
  return partitions;
}
