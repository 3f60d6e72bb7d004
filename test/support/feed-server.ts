import { once } from 'node:events';
import { createServer } from 'node:http';
import { DAY_MS, HOUR_MS } from '../../src/domain/time.js';

export function rss(items) {
  const entries = items.map(
    ([title, date]) => `<item><title><![CDATA[${title}]]></title>${date ? `<pubDate>${date}</pubDate>` : ''}</item>`,
  );
  return `<?xml version="1.0"?><rss version="2.0"><channel><title>Wire</title>${entries.join('')}</channel></rss>`;
}

function providers(clock) {
  const days = () => Array.from({ length: 40 }, (_, age) => [age, (Math.floor(clock.now() / DAY_MS) - age) * DAY_MS]);
  const hourAgo = () => new Date(clock.now() - HOUR_MS);
  return {
    '/fng/': () => ({
      data: days().map(([age, time]) => ({ value: `${60 - age}`, timestamp: `${time / 1000}` })),
      metadata: { error: null },
    }),
    '/v4/timeseries/asset-metrics': ({ query }) => ({
      data: query.assets.split(',').flatMap((asset) =>
        days()
          .slice(1)
          .reverse()
          .map(([, time]) => ({
            asset,
            time: new Date(time).toISOString().replace('Z', '000000Z'),
            AdrActCnt: asset === 'btc' ? '700000' : '400000',
            TxCnt: '350000',
            CapMVRVCur: '2.100000000000000001',
            HashRate: asset === 'btc' ? '900000000.5' : null,
            FlowInExUSD: '2000000000.25',
            'FlowInExUSD-status': 'flash',
            FlowOutExUSD: '2300000000.25',
            SplyExNtv: '2800000',
          })),
      ),
    }),
    '/api/v3/global': () => ({
      data: { market_cap_percentage: { btc: 57.123, eth: 11 }, updated_at: Math.floor(clock.now() / 1000) - 120 },
    }),
    '/stablecoincharts/all': () =>
      days()
        .reverse()
        .map(([, time]) => ({ date: `${time / 1000}`, totalCirculatingUSD: { peggedUSD: 2.5e11, peggedEUR: 4e8 } })),
    '/rss': () => rss([['Bitcoin climbs as funds return', hourAgo().toUTCString()]]),
    '/v2/everything': () => ({
      status: 'ok',
      articles: [
        { source: { id: null, name: 'Daily' }, title: 'Miners add bitcoin', publishedAt: hourAgo().toISOString() },
        { source: { id: null, name: '[Removed]' }, title: '[Removed]', publishedAt: '1970-01-01T00:00:00Z' },
      ],
    }),
  };
}

/**
 * Every feed but the exchange's, on loopback, with fresh data by `clock`. `feeds` is the settings block for it. A route
 * may be replaced: `(request, response)` returns a body, or returns nothing and answers by itself.
 */
export async function startFeedServer(clock = { now: Date.now }) {
  const routes = providers(clock);
  const requests = [];
  const server = createServer(async ({ url, headers }, response) => {
    const { pathname: path, searchParams } = new URL(url, 'http://127.0.0.1');
    const request = { url, path, headers, query: Object.fromEntries(searchParams) };
    requests.push(request);
    const body = await (routes[path] ?? (() => void response.writeHead(404).end()))(request, response);
    if (body !== undefined) response.end(typeof body === 'string' ? body : JSON.stringify(body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const baseUrl = `http://127.0.0.1:${server.address().port}`;
  const here = ['fearGreed', 'coinMetrics', 'dominance', 'stablecoins', 'newsApi'].map((feed) => [feed, { baseUrl }]);
  return {
    feeds: { ...Object.fromEntries(here), rss: { urls: [`${baseUrl}/rss`] }, derivatives: { enabled: false } },
    baseUrl,
    routes,
    requests,
    count: (path) => requests.filter((request) => request.path === path).length,
    async close() {
      server.closeAllConnections();
      await once(server.close(), 'close');
    },
  };
}
