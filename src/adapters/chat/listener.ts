import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { InputError, messageOf } from '../../domain/errors.js';
import { type FeishuRequest, MAX_EVENT_BYTES } from './feishu-event.js';

const REQUEST_MS = 10_000;

export interface Listener {
  url: string;
  /** Stops listening, then waits for the commands that were accepted. */
  close(): Promise<void>;
}

type Handler = (request: FeishuRequest) => Promise<{ status: number; body: string; finished: Promise<void> }>;

/** Reads just past the limit, which is enough for the handler to refuse it. */
async function readBody(request: IncomingMessage): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of request.iterator({ destroyOnReturn: false })) {
    chunks.push(chunk);
    bytes += chunk.length;
    if (bytes > MAX_EVENT_BYTES) break;
  }
  return Buffer.concat(chunks);
}

export async function listen({ host, port }: { host: string; port: number }, handle: Handler): Promise<Listener> {
  const working = new Set<Promise<void>>();
  const options = { requestTimeout: REQUEST_MS, connectionsCheckingInterval: REQUEST_MS };
  const server = createServer(options, (request, response) => {
    const work = (async (): Promise<void> => {
      if (request.method !== 'POST') return void response.writeHead(405, { allow: 'POST' }).end();
      const headers = request.headers as FeishuRequest['headers'];
      const { status, body, finished } = await handle({ headers, body: await readBody(request) });
      response.writeHead(status, { 'content-type': 'application/json', connection: 'close' }).end(body);
      await finished;
    })()
      .catch(() => void response.destroy())
      .finally(() => working.delete(work));
    working.add(work);
  });
  try {
    await once(server.listen(port, host), 'listening');
  } catch (error) {
    const remedy = 'Stop what is using it, or change chat.feishu.host or chat.feishu.port.';
    throw new InputError(`Cannot listen for Feishu on port ${port} (${messageOf(error)}). ${remedy}`, { cause: error });
  }
  return {
    url: `http://${host.includes(':') ? `[${host}]` : host}:${(server.address() as AddressInfo).port}/`,
    async close() {
      server.close();
      server.closeAllConnections();
      await Promise.all(working);
    },
  };
}
