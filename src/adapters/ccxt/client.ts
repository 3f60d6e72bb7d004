import { channel } from 'node:diagnostics_channel';
import type { Exchange as Client } from 'ccxt';
import { closest } from 'fastest-levenshtein';
import { InputError } from '../../domain/errors.js';
import { keepReplies } from './failure.js';
import { pace } from './pacing/pace.js';
import { isTradingVenue, type Source, type TradingVenue } from './source.js';

export interface Credentials {
  apiKey: string;
  secret: string;
  password: string | undefined;
}

/** Tells a rehearsal of every request, with the promise of its reply. */
export const REQUESTS = channel('tribunal:exchange-request');

const TIMEOUT_MS = 10_000;
/** Several idle connections may have been closed together, and each attempt finds out about one. */
const READ_ATTEMPTS = 4;
const CLOSED_CODES = ['UND_ERR_SOCKET', 'ECONNRESET', 'EPIPE'];
const BINANCE_TAKER_BUY_COLUMN = 9;

const PERPETUALS: Record<TradingVenue, string> = { binance: 'linear', okx: 'swap', bybit: 'linear' };

/** A ccxt client that has contacted nobody yet. ccxt is large, so it is loaded here, on first use. */
export async function createClient(source: Source, credentials?: Credentials): Promise<Client> {
  const { default: ccxt } = await import('ccxt');
  const ids: string[] = Object.values(ccxt.exchanges);
  if (!ids.includes(source.id)) {
    throw new InputError(
      `Unknown exchange "${source.id}". Did you mean "${closest(source.id, ids)}"? Set exchange.id.`,
    );
  }
  const Venue = (ccxt as unknown as Record<string, typeof Client>)[source.id] as typeof Client;
  const client = new Venue({ ...credentials, timeout: TIMEOUT_MS, ...configOf(source) });
  client.fetchImplementation = (url: string, request: RequestInit) => send(url, request, source.baseUrl);
  keepReplies(client);
  pace(client, source);
  if (source.id === 'binance') keepTakerVolume(client);
  if (source.mode === 'demo') {
    if (source.id === 'okx') client.setSandboxMode(true);
    else client.enableDemoTrading(true);
  }
  return client;
}

function configOf({ id, market }: Source): object {
  // ccxt's own retries would resend orders too.
  const options = { maxRetriesOnFailure: 0, defaultType: market === 'spot' ? 'spot' : 'swap' };
  if (!isTradingVenue(id)) return { options };
  return { options: { ...options, fetchMarkets: { types: [market === 'spot' ? 'spot' : PERPETUALS[id]] } } };
}

/**
 * Every request leaves through here, so none can miss `baseUrl`, and ccxt still picks its error tables by the real
 * host. The deadline covers the body as well as the headers. A redirect would carry the key along, so it is not
 * followed. That takes `manual`: with `error`, Node 20 can collect the deadline as garbage while a body stalls.
 */
function send(url: string, { method, headers, body }: RequestInit, baseUrl: string | undefined): Promise<Response> {
  const address = baseUrl ? url.replace(/^https?:\/\/[^/?]+/, new URL(baseUrl).origin) : url;
  const request: RequestInit = { method, headers, body, redirect: 'manual', signal: AbortSignal.timeout(TIMEOUT_MS) };
  const reply = fetchAgainIfClosed(address, request, method === 'GET' ? READ_ATTEMPTS : 1);
  REQUESTS.publish({ method, address, reply });
  return reply;
}

/**
 * A venue may close an idle connection just as a request sets out on it. That looks the same as a lost reply, so only
 * a read may be given more than one attempt.
 */
async function fetchAgainIfClosed(address: string, request: RequestInit, attempts: number): Promise<Response> {
  try {
    return await fetch(address, request);
  } catch (error) {
    const { code = '' } = ((error as Error).cause ?? {}) as NodeJS.ErrnoException;
    if (attempts === 1 || !CLOSED_CODES.includes(code)) throw error;
    return fetchAgainIfClosed(address, request, attempts - 1);
  }
}

/** Binance sends taker-buy volume with each candle, and ccxt would drop it. */
function keepTakerVolume(client: Client): void {
  const parse = client.parseOHLCV.bind(client);
  client.parseOHLCV = (row, market) => {
    const candle = parse(row, market);
    candle.push(client.safeNumber(row, BINANCE_TAKER_BUY_COLUMN));
    return candle;
  };
}
