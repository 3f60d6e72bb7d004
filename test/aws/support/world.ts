import { once } from 'node:events';
import { createServer } from 'node:http';
import { afterEach, expect } from 'vitest';
import { parseSettings } from '../../../src/config/parse-settings.js';
import { DECISIONS } from '../../../src/ports/collections.js';
import { readAccount } from '../../../src/steps/trading/account-item.js';
import { openDeployed } from '../../../src/wiring/deployed.js';
import { startChatServer } from '../../support/feishu.js';
import { startModelServer } from '../../support/model-server.js';
import { startVenue } from '../../support/venues/venue.js';
import { MACHINE, startCloud } from './cloud.js';

/** 08:00 in Shanghai. The functions' clock starts here, in the past, so that moto waits for no staggered start. */
export const WINDOW = Date.UTC(2026, 5, 1);
export const MINUTE = 60_000;

/** Feeds of their own, so that news comes from two outlets: one RSS and one NewsAPI. */
async function startNews() {
  const stories = [];
  const requests = [];
  const server = createServer(({ url }, response) => {
    requests.push(url);
    const of = (outlet) => stories.filter((story) => story.outlet === outlet);
    if (url.startsWith('/rss')) {
      const items = of('rss').map(
        ({ title, time }) => `<item><title>${title}</title><pubDate>${new Date(time).toUTCString()}</pubDate></item>`,
      );
      return response.end(`<rss version="2.0"><channel><title>News</title>${items.join('')}</channel></rss>`);
    }
    const articles = of('api').map(({ title, time }) => ({
      title,
      publishedAt: new Date(time).toISOString(),
      source: { name: 'Wire' },
    }));
    response.end(JSON.stringify({ status: 'ok', articles }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const baseUrl = `http://127.0.0.1:${server.address().port}`;
  const off = { enabled: false };
  const feeds = {
    fearGreed: off,
    coinMetrics: off,
    dominance: off,
    stablecoins: off,
    newsApi: { baseUrl },
    rss: { urls: [`${baseUrl}/rss`] },
  };
  return { stories, requests, feeds, close: () => server.close().closeAllConnections() };
}

let current;
afterEach(() => expect(current?.cloud.faults.splice(0) ?? []).toEqual([]));

/** An empty AWS account, with an exchange, a model, news and a chat group on loopback. */
export async function startWorld({ model: modelOptions } = {}) {
  const cloud = await startCloud();
  const { clock } = cloud;
  const setTime = (time) => {
    clock.shiftMs = time - Date.now();
  };
  setTime(WINDOW);
  const [venue, model, chat, news] = await Promise.all([
    startVenue({ clock }),
    startModelServer(modelOptions),
    startChatServer(),
    startNews(),
  ]);

  const world = {
    cloud,
    venue,
    model,
    chat,
    news,
    setTime,
    advance: (minutes) => setTime(clock.now() + minutes * MINUTE),
    secrets: {
      ...venue.secrets,
      ...chat.secrets.feishu,
      COMPATIBLE_API_KEY: 'model-key-5521',
      NEWSAPI_API_KEY: 'news-key-7730',
    },

    configure({ mode = 'paper', ...rest } = {}) {
      const input = {
        capital: 10_000,
        exchange: { ...venue.settings, mode },
        llm: model.llm,
        feeds: news.feeds,
        ...rest,
      };
      cloud.configure(input);
      world.settings = parseSettings(input);
    },

    async deploy() {
      const result = await cloud.deploy();
      expect(result.code, result.stdout + result.stderr.slice(-1500)).toBe(0);
      await world.account?.close();
      world.account = await openDeployed(world);
      return result;
    },

    storeSecrets: () => cloud.npm('secrets', [], { env: world.secrets }),
    ledger: () => readAccount(world.account.store),
    decisions: async () => (await world.account.store.list(DECISIONS)).map(({ value }) => value),

    /** The decisions that `cause` leads to. */
    async decidedBy(cause) {
      const before = (await world.decisions()).length;
      await cause();
      await cloud.settle();
      return (await world.decisions()).slice(before);
    },

    /** As the console does it. */
    startExecution: (input) =>
      cloud.moto.call('states', 'StartExecution', {
        stateMachineArn: MACHINE,
        name: crypto.randomUUID(),
        input: JSON.stringify(input),
      }),

    /** The values that the functions have written for a metric. */
    metric: (name) =>
      cloud.lambdas.logs.filter((line) => line.includes('"_aws"')).flatMap((line) => JSON.parse(line)[name] ?? []),

    close: () =>
      Promise.all([world.account?.close(), cloud.close(), venue.close(), model.close(), chat.close(), news.close()]),
  };
  current = world;
  return world;
}
