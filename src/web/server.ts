import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { Hono, type MiddlewareHandler } from 'hono';
import * as z from 'zod';
import { InputError, messageOf } from '../domain/errors.js';
import { symbolSchema } from '../domain/settings/settings.js';
import { type Assets, contentPolicy, pageHtml, readAssets } from './page.js';
import type { Source } from './page-data.js';

const LOOPBACK = '127.0.0.1';
/** Any port, so that a tunnel works. Any other name is a site that has pointed its own name at this machine. */
const OWN_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;
const MAX_CANDLES = 16_000;

const idSchema = z.string().regex(/^\d{8}-\d{3,6}$/, 'A decision id reads like 20250711-001.');
const chartQuery = z.object({ symbol: symbolSchema, count: z.coerce.number().int().min(1) });

const HEADERS = {
  'Content-Security-Policy': `${contentPolicy("script-src 'self'; style-src 'self'; connect-src 'self'")}; frame-ancestors 'none'`,
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Resource-Policy': 'same-origin',
  'X-Content-Type-Options': 'nosniff',
  'Cache-Control': 'no-store',
};

const ownOriginOnly: MiddlewareHandler = async (c, next) => {
  for (const [name, value] of Object.entries(HEADERS)) c.header(name, value);
  const { host = '', origin, 'sec-fetch-site': site = 'none' } = c.req.header();
  // A link on another site may lead to the page, which holds no data itself.
  const foreignFetch = site !== 'none' && site !== 'same-origin' && c.req.path !== '/';
  if (!OWN_HOST.test(host) || (origin !== undefined && origin !== `http://${host}`) || foreignFetch) {
    return c.text('The dashboard answers only its own page, at 127.0.0.1 or localhost.', 403);
  }
  if (c.req.method !== 'GET' && c.req.method !== 'HEAD')
    return c.text('The dashboard is read-only.', 405, { Allow: 'GET, HEAD' });
  return next();
};

function dashboardApp(source: Required<Source>, { script, style }: Assets): Hono {
  const page = pageHtml('<link rel="stylesheet" href="app.css">', '<script src="app.js"></script>');
  return new Hono()
    .use(ownOriginOnly)
    .get('/', (c) => c.html(page))
    .get('/app.js', (c) => c.body(script, 200, { 'Content-Type': 'text/javascript; charset=utf-8' }))
    .get('/app.css', (c) => c.body(style, 200, { 'Content-Type': 'text/css; charset=utf-8' }))
    .get('/api/overview', async (c) => c.json(await source.overview()))
    .get('/api/equity', async (c) => c.json(await source.equity()))
    .get('/api/pulse', async (c) => c.json(await source.pulse()))
    .get('/api/rows', async (c) => c.json(await source.rows(idSchema.optional().parse(c.req.query('before')))))
    .get('/api/debate', async (c) => c.json(await source.debate(idSchema.parse(c.req.query('id')))))
    .get('/api/calls', async (c) => c.json(await source.calls(idSchema.parse(c.req.query('id')))))
    .get('/api/chart', async (c) => {
      const { symbol, count } = chartQuery.parse(c.req.query());
      const chart = await source.chart(symbol, Math.min(count, MAX_CANDLES));
      return c.json({ ...chart, more: chart.more && count < MAX_CANDLES });
    })
    .onError((error, c) =>
      error instanceof z.ZodError ? c.text(z.prettifyError(error), 400) : c.text(messageOf(error), 500),
    );
}

export interface Dashboard {
  url: string;
  close(): Promise<void>;
}

/** Serves the dashboard on loopback. Port 0 takes any free one. */
export async function serveDashboard(source: Required<Source>, port: number): Promise<Dashboard> {
  const app = dashboardApp(source, await readAssets());
  const server = createServer(getRequestListener(app.fetch, { overrideGlobalObjects: false }));
  try {
    await once(server.listen(port, LOOPBACK), 'listening');
  } catch (cause) {
    throw new InputError(`Cannot listen on port ${port} (${messageOf(cause)}). Choose another with --port.`, { cause });
  }
  return {
    url: `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/`,
    async close() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}
