import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { readCandles } from '../../src/adapters/files/candle-file.js';
import { readMarket } from '../../src/adapters/files/market-folder.js';
import { MemoryStore } from '../../src/adapters/memory/memory-store.js';
import { createReplayFeeds } from '../../src/adapters/replay/replay-feeds.js';
import { parseSettings } from '../../src/config/parse-settings.js';
import { createFeeds } from '../../src/wiring/feeds.js';
import { startFeedServer } from '../support/feed-server.js';
import { realData } from '../support/real-data.js';

/** The count, timeframe, and oldest candle's time, open and close, as the files' own lines give them. */
const FORMATS = {
  'binance_futures_klines_header_ms.csv': [300, '1h', '2025-01-01T00:00', 93548.8, 94363.6],
  'binance_spot_klines_header_ms.csv': [300, '1h', '2023-01-01T00:00', 16541.77, 16529.67],
  'binance_spot_klines_noheader_ms.csv': [10, '1m', '2021-11-27T00:00', 0.00002853, 0.00002854],
  'binance_spot_klines_noheader_us_1row.csv': [1, '1h', '2025-01-01T00:00', 93576, 94401.14],
  'coinmarketcap_monthly.csv': [144, '1M', '2013-04-01T00:00', 135.3000030518, 139],
  'cryptodatadownload_binance_1h_2020.csv': [300, '1h', '2020-12-17T09:00', 22904.7, 22650],
  'cryptodatadownload_binance_1h_mixed_units.csv': [225, '1h', '2020-11-17T04:00', 16573.57, 16668.95],
  'freqtrade_BTC_USDT-1h.json': [300, '1h', '2017-08-17T04:00', 4261.48, 4308.83],
  'investing_com_1d.csv': [300, '1d', '2024-03-05T00:00', 68273.1, 63792.6],
  'kraken_ohlcvt_1d.csv': [300, '1d', '2013-10-06T00:00', 122, 122],
  'metatrader5_1h.csv': [300, '1h', '2019-01-01T00:00', 3750.39, 3751.3],
  'tradingview_1h.csv': [300, '1h', '2024-01-21T14:00', 41859.52, 41787.5],
  'yahoo_download_1d.csv': [300, '1d', '2022-06-15T00:00', 22196.730469, 22572.839844],
  'yfinance_multiheader_1h.csv': [300, '1h', '2025-03-12T00:00', 82902.7890625, 82737.0234375],
};

const REPLIES = [
  ['alternative_me_fng.json', '/fng/', '2026-08-22T12:00Z', { fear_greed: 71 }],
  ['coingecko_global.json', '/api/v3/global', '2026-08-22T19:00Z', { btc_dominance_pct: 58.81 }],
  [
    'coinmetrics_v4_asset_metrics_excerpt.json',
    '/v4/timeseries/asset-metrics',
    '2025-09-15T02:59Z',
    { active_addresses: 684987, mvrv: 2.179 },
  ],
];
const NEWS = [
  ['rss_coindesk_excerpt.xml', '/rss', '2026-09-25T17:00Z'],
  ['rss_cointelegraph_excerpt.xml', '/rss', '2026-09-30T18:00Z'],
  ['newsapi_bitcoin_2020.json', '/v2/everything', '2020-02-08T15:00Z'],
];

/** A live reading when one provider sends a recorded reply and the others are gone. */
async function readRecorded(file, path, time) {
  const clock = { now: () => Date.parse(time) };
  const server = await startFeedServer(clock);
  onTestFinished(server.close);
  for (const route of Object.keys(server.routes)) delete server.routes[route];
  server.routes[path] = () => readFileSync(join(realData, 'responses', file), 'utf8');
  const settings = parseSettings({ feeds: server.feeds });
  const feeds = createFeeds({ settings, secrets: { NEWSAPI_API_KEY: 'test' }, store: new MemoryStore(), clock });
  return feeds.read('BTC/USDT', clock.now());
}

describe.runIf(realData)('on real data', () => {
  test.each(Object.keys(FORMATS))('%s reads to the right times and prices', async (name) => {
    const { candles, timeframe } = await readCandles(join(realData, 'formats', name));
    const [{ time, open, close }] = candles;
    expect([candles.length, timeframe, new Date(time).toISOString().slice(0, 16), open, close]).toEqual(FORMATS[name]);
  });

  test('the BTC folder gives each day of on-chain data from 03:00 on the next', async () => {
    const history = await readMarket(join(realData, 'btc'));
    const feeds = createReplayFeeds(new Map([['BTC/USDT', history]]), parseSettings({}).feeds.maxHeadlines);
    const addresses = async (time) => (await feeds.read('BTC/USDT', Date.parse(time))).facts.active_addresses;
    expect([await addresses('2019-01-03T02:59Z'), await addresses('2019-01-03T03:00Z')]).toEqual([433715, 578607]);
    expect((await feeds.read('BTC/USDT', Date.parse('2025-07-11T12:00Z'))).missing).toEqual({});
  });

  test.each(REPLIES)('the recorded %s gives its facts', async (file, path, time, facts) => {
    expect((await readRecorded(file, path, time)).facts).toEqual(facts);
  });

  test.each(NEWS)('the recorded %s is read as news', async (file, path, time) => {
    expect((await readRecorded(file, path, time)).missing).not.toHaveProperty('news');
  });
});
