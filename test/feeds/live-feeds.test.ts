import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { FEED_CACHE } from '../../src/adapters/feeds/feed-cache.js';
import { MemoryStore } from '../../src/adapters/memory/memory-store.js';
import { parseSettings } from '../../src/config/parse-settings.js';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '../../src/domain/time.js';
import { runDirect } from '../../src/steps/cycle/direct-runner.js';
import { watchNews } from '../../src/steps/monitor/watch-news.js';
import { createFeeds, probeFeeds } from '../../src/wiring/feeds.js';
import { TREND_TIME, testContext } from '../support/context.js';
import { rss, startFeedServer } from '../support/feed-server.js';
import { http } from '../support/model-server.js';
import { startVenue } from '../support/venues/venue.js';

const KEY = 'news-key-0123456789';
const METRICS = '/v4/timeseries/asset-metrics';

async function setUp({ feeds: feedSettings = {}, secrets = {}, ...rest } = {}) {
  const clock = { time: TREND_TIME + 4 * HOUR_MS, now: () => clock.time, sleep: (ms) => sleep(ms / 10) };
  const server = await startFeedServer(clock);
  onTestFinished(server.close);
  const settings = parseSettings({ ...rest, feeds: { ...server.feeds, ...feedSettings } });
  const parts = { settings, secrets, clock, store: new MemoryStore() };
  // New feeds each time, as in a new process: only the store carries over.
  const read = (symbol = 'BTC/USDT') => createFeeds(parts).read(symbol, clock.time);
  return { ...parts, parts, server, read };
}

test('every feed gives its facts, and none is later than the decision', async () => {
  const { read, clock } = await setUp({ secrets: { NEWSAPI_API_KEY: KEY } });
  const { facts, knownAt, headlines, missing } = await read();
  expect(facts).toMatchObject({
    fear_greed: 60,
    fear_greed_change_7d: 7,
    mvrv: 2.1,
    active_addresses: 700_000,
    hash_rate_change_30d_pct: 0,
    exchange_netflow_7d_usd: -2.1e9,
    btc_dominance_pct: 57.12,
    stablecoin_supply_usd: 2.5e11,
    news_count_24h: 2,
    news_tone: 0.5,
  });
  expect(Math.max(...Object.values(knownAt))).toBeLessThanOrEqual(clock.time);
  expect(headlines.map(({ source }) => source).sort()).toEqual(['127.0.0.1', 'Daily']);
  expect(missing).toEqual({ derivatives: 'switched off' });
});

test('funding and open interest come from the exchange', async () => {
  const venue = await startVenue({ clock: { now: () => TREND_TIME + 4 * HOUR_MS } });
  onTestFinished(venue.close);
  const { read } = await setUp({ exchange: venue.settings, feeds: { derivatives: {}, timeoutSeconds: 30 } });
  const { facts, missing } = await read();
  expect(missing).toEqual({});
  expect(Object.keys(facts)).toEqual(
    expect.arrayContaining(['funding_7d_mean_pct', 'open_interest_change_7d_pct', 'volume_delta_pct']),
  );
});

test('each coin gets its own rows, and a null is no fact', async () => {
  const { facts } = await (await setUp({ symbols: ['BTC/USDT', 'ETH/USDT'] })).read('ETH/USDT');
  expect(facts.active_addresses).toBe(400_000);
  expect(facts).not.toHaveProperty('hash_rate_change_30d_pct');
});

test('switched off, the feeds contact nobody', async () => {
  const { read, server, parts } = await setUp({ feeds: { enabled: false }, secrets: { NEWSAPI_API_KEY: KEY } });
  expect((await read()).facts).toEqual({});
  expect(await probeFeeds(parts)).toEqual([]);
  expect(server.requests).toEqual([]);
});

test('feeds are asked side by side', async () => {
  const { read, server } = await setUp();
  const reply = server.routes['/fng/'];
  server.routes['/fng/'] = async () => {
    while (server.requests.length < 5) await sleep(5);
    return reply();
  };
  expect((await read()).facts.fear_greed).toBe(60);
});

describe('a dead feed costs only its own facts', () => {
  test.each([
    ['down', http(503, {}), 'answered 503'],
    ['throttled', http(429, {}), 'too many requests'],
    ['dropping the connection', (_request, response) => void response.destroy(), 'could not be reached'],
    ['stalling in the body', (_request, response) => void response.write('{"data":['), 'did not answer within 2 s'],
    ['sending a web page', () => '<html>Checking your browser</html>', 'unknown form'],
    ['sending an error as 200', () => ({ Data: {}, Err: { message: 'API key required' } }), 'unknown form'],
    ['sending too much', () => ' '.repeat(9 * 2 ** 20), 'limit of 8 MB'],
    ['stuck in the past', () => ({ data: [{ value: '50', timestamp: '1600000000' }] }), 'no recent data'],
  ])('%s', async (_name, route, reason) => {
    const { read, server } = await setUp({ feeds: { timeoutSeconds: 2 } });
    server.routes['/fng/'] = route;
    const { facts, missing } = await read();
    expect(missing.fearGreed).toContain(reason);
    expect(facts).not.toHaveProperty('fear_greed');
    expect(facts).toMatchObject({ mvrv: 2.1, news_count_24h: 1 });
  });

  test('an analyst works on the rest, or is absent', async () => {
    const { parts, server } = await setUp();
    for (const path of ['/fng/', METRICS, '/api/v3/global']) server.routes[path] = http(429, {});
    const context = testContext({ start: parts.clock.time, feeds: createFeeds(parts) });
    const { status, analysts } = await runDirect(context, { kind: 'manual', execute: false });
    expect(status).toBe('decided');
    expect(analysts.sentiment).toHaveProperty('recommendation');
    expect(analysts.fundamental).toHaveProperty('absent');
  });

  test('a store that fails does not make a reading throw', async () => {
    const { read, store } = await setUp();
    store.get = () => Promise.reject(new Error('table is gone'));
    expect((await read()).missing.fearGreed).toContain('table is gone');
  });
});

describe('the cache', () => {
  test('fifty symbols in fifty processes share each request', async () => {
    const symbols = Array.from({ length: 50 }, (_, index) => `C${index}/USDT`);
    const { read, server, store } = await setUp({ symbols });
    const readings = await Promise.all(symbols.map((symbol) => read(symbol)));
    expect(readings.every(({ facts }) => facts.fear_greed === 60 && facts.mvrv === 2.1)).toBe(true);
    expect([server.count('/fng/'), server.count('/rss'), server.count(METRICS)]).toEqual([1, 1, 5]);
    for (const item of await store.list(FEED_CACHE)) {
      expect(FEED_CACHE.schema.parse(item.value)).toEqual(item.value);
      expect(JSON.stringify(item).length).toBeLessThan(200_000);
    }
  });

  test.each(['works', 'fails'])('a monitor that asks every minute keeps to its pace when NewsAPI %s', async (how) => {
    const { parts, clock, server } = await setUp({ secrets: { NEWSAPI_API_KEY: KEY } });
    if (how === 'fails') server.routes['/v2/everything'] = http(500, {});
    for (let minute = 0; minute < 60; minute++, clock.time += MINUTE_MS) {
      await createFeeds(parts).headlines('BTC/USDT', clock.time);
    }
    expect([server.count('/v2/everything'), server.count('/rss'), server.requests.length]).toEqual([3, 12, 15]);
  });

  test('Retry-After is obeyed, and the last answer serves until it is stale', async () => {
    const { read, server, clock } = await setUp();
    await read();
    server.routes['/fng/'] = http(429, {}, { 'retry-after': '7200' });
    for (const requests of [2, 2, 3]) {
      clock.time += HOUR_MS;
      expect((await read()).facts.fear_greed).toBe(60);
      expect(server.count('/fng/')).toBe(requests);
    }
    clock.time += 3 * DAY_MS;
    expect((await read()).missing.fearGreed).toContain('429');
  });

  test('a refresh left by a process that died is taken over', async () => {
    const { read, server, store, clock } = await setUp();
    await read();
    for (const { key, value, version } of await store.list(FEED_CACHE)) {
      await store.put(
        FEED_CACHE,
        key,
        { ...value, delivery: {}, refreshing: true, dueAt: clock.time + 12_000 },
        version,
      );
    }
    clock.time += MINUTE_MS;
    expect((await read()).facts.fear_greed).toBe(60);
    expect(server.count('/fng/')).toBe(2);
  });

  test('dominance builds up its own month of history', async () => {
    const { read, clock } = await setUp();
    expect((await read()).facts).not.toHaveProperty('btc_dominance_change_30d');
    clock.time += 30 * DAY_MS;
    expect((await read()).facts.btc_dominance_change_30d).toBe(0);
  });
});

describe('news', () => {
  test('undated, zoneless and future items are left out, and ones that scroll off the feed are kept', async () => {
    const { read, server, clock } = await setUp();
    await read();
    clock.time += HOUR_MS;
    const stamp = (hours) => new Date(clock.time + hours * HOUR_MS).toUTCString();
    server.routes['/rss'] = () =>
      rss([
        ['Bitcoin undated'],
        ['Bitcoin zoneless', stamp(-1).replace(' GMT', '')],
        ['Bitcoin later', stamp(2)],
        ['Bitcoin &amp; gold', stamp(-0.5)],
      ]);
    const { headlines } = await read();
    expect(headlines.map(({ title }) => title)).toEqual(['Bitcoin & gold', 'Bitcoin climbs as funds return']);
  });

  test('an Atom feed is read too', async () => {
    const { read, server, clock } = await setUp();
    const entry = `<entry><title>BTC news</title><updated>${new Date(clock.time).toISOString()}</updated></entry>`;
    server.routes['/rss'] = () => `<feed xmlns="http://www.w3.org/2005/Atom">${entry}</feed>`;
    expect((await read()).headlines).toMatchObject([{ title: 'BTC news', time: clock.time }]);
  });

  test.each([
    ['echoes it', http(401, { status: 'error', code: 'apiKeyInvalid', message: `${KEY} is invalid` })],
    ['redirects', http(302, {}, { location: '/elsewhere' })],
  ])('the key travels in one header to NewsAPI alone, even when it %s', async (_name, route) => {
    const { read, server, store, parts } = await setUp({ secrets: { NEWSAPI_API_KEY: KEY } });
    server.routes['/v2/everything'] = route;
    expect(JSON.stringify([await read(), await store.list(FEED_CACHE), await probeFeeds(parts)])).not.toContain(KEY);
    for (const { url, path, headers } of server.requests) {
      expect(url).not.toContain(KEY);
      expect(headers['x-api-key']).toBe(path === '/v2/everything' ? KEY : undefined);
    }
  });
});

test('the probe says which feeds work', async () => {
  const { parts, server } = await setUp({ secrets: { NEWSAPI_API_KEY: KEY } });
  server.routes['/api/v3/global'] = http(451, {});
  server.routes['/v2/everything'] = () => ({ status: 'ok', articles: [] });
  const checks = await probeFeeds(parts);
  expect(checks).toContainEqual({ name: 'fearGreed', ok: true, detail: 'alternative.me gave 2 facts' });
  expect(checks.filter(({ ok }) => !ok).map(({ detail }) => detail)).toEqual([
    'CoinGecko answered 451: it does not serve this region',
    'NewsAPI answered, with nothing recent for BTC. Its free plan is a day late',
  ]);
});

test('the news monitor reads the cache as often for fifty symbols as for one', async () => {
  async function cacheReads(count) {
    const { parts, store } = await setUp({ symbols: Array.from({ length: count }, (_, index) => `C${index}/USDT`) });
    const get = vi.spyOn(store, 'get');
    await watchNews({ ...parts, feeds: createFeeds(parts) }, { send: async () => {} });
    return get.mock.calls.filter(([collection]) => collection === FEED_CACHE).length;
  }
  const forOne = await cacheReads(1);
  expect(forOne).toBeGreaterThan(0);
  expect(await cacheReads(50)).toBe(forOne);
});
