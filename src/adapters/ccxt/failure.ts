import type { Exchange as Client } from 'ccxt';
import * as z from 'zod';
import { ExchangeAccessError, ExchangeError, InputError, messageOf, TribunalError } from '../../domain/errors.js';
import { exchangeSecretNames, type Source } from './source.js';

/** What the venue answered to a request that failed. */
export interface Reply {
  status: number;
  headers: Headers;
  /** The venue's own error code and words, where the body held them. */
  code: string | undefined;
  text: string;
}

const MAX_DETAIL_LENGTH = 300;
const REGION_STATUSES = [403, 451];
const BYBIT_REGION_CODES = ['10009', '10024'];
/** What ccxt throws, before any request, where an exchange lacks a call or wants a key even for prices. */
const UNSUPPORTED_ERRORS = ['NotSupported', 'AuthenticationError'];
const KEY_CODES: Record<string, string[]> = {
  binance: ['-1002', '-1022', '-2008', '-2014', '-2015'],
  okx: ['50007', '50100', '50101', '50103', '50104', '50105', '50110', '50111', '50113', '50119', '50120'],
  bybit: ['10003', '10004', '10005', '10007', '10008', '10010', '10027', '33004', '-2015'],
};
const CLOCK_CODES: Record<string, string[]> = { binance: ['-1021'], okx: ['50102'], bybit: ['10002'] };

const code = z.union([z.string(), z.number()]).transform(String);
const binanceError = z.object({ code, msg: z.string() });
const errorBody = z.union([
  // Binance's cancel-and-replace has codes of its own. What matters is why the new order was refused, or not tried.
  z
    .object({ data: z.object({ newOrderResponse: binanceError }) })
    .transform(({ data: { newOrderResponse } }) => ({ code: newOrderResponse.code, text: newOrderResponse.msg })),
  z
    .object({ code, data: z.object({ newOrderResult: z.literal('NOT_ATTEMPTED'), cancelResponse: binanceError }) })
    .transform(({ code, data }) => ({ code, text: `The old stop was not cancelled: ${data.cancelResponse.msg}` })),
  z
    .object({ data: z.tuple([z.object({ sCode: code, sMsg: z.string() })]) })
    .transform(({ data: [{ sCode, sMsg }] }) => ({ code: sCode, text: sMsg })),
  z.object({ retCode: code, retMsg: z.string() }).transform(({ retCode, retMsg }) => ({ code: retCode, text: retMsg })),
  binanceError.transform(({ code, msg }) => ({ code, text: msg })),
]);

const replies = new WeakMap<object, Reply>();

/** ccxt's error classes mix refusals with unknown outcomes, so the venue's own answer is kept beside each error. */
export function keepReplies(client: Client): void {
  const handleErrors = client.handleErrors.bind(client);
  client.handleErrors = (status, reason, url, method, headers, body, parsed, ...request) => {
    try {
      const handled = handleErrors(status, reason, url, method, headers, body, parsed, ...request);
      if (handled !== undefined) return handled;
      client.handleHttpStatusCode(status, reason, url, method, body);
      if (status >= 300) throw new Error(`HTTP ${status}`);
      return undefined;
    } catch (error) {
      const told = errorBody.safeParse(parsed).data ?? { code: undefined, text: reason };
      replies.set(error as Error, { status, headers: new Headers(headers), ...told });
      throw error;
    }
  };
}

export function replyOf(error: unknown): Reply | undefined {
  return error instanceof Error ? replies.get(error) : undefined;
}

export function isClockRefusal(id: string, error: unknown): boolean {
  return CLOCK_CODES[id]?.includes(replyOf(error)?.code ?? '') ?? false;
}

/**
 * Any failure of a ccxt call, as an error with a remedy. It keeps no cause: ccxt's errors hold signed addresses, and
 * Bybit's repeat the key.
 */
export function explainFailure(error: unknown, source: Source, client: Client): TribunalError {
  if (error instanceof TribunalError) return error;
  const reply = replyOf(error);
  const detail = withoutSecrets(detailOf(error, reply), client);
  if (!reply) return explainSilence(error, source, detail);
  const explained = explainReply(error, reply, source, detail);
  replies.set(explained, reply);
  return explained;
}

function explainSilence(error: unknown, { id, baseUrl }: Source, detail: string): TribunalError {
  const name = error instanceof Error ? error.name : '';
  if (error instanceof z.ZodError) {
    const fields = error.issues.slice(0, 3).map((issue) => issue.path.join('.') || 'the body');
    return new ExchangeError(`${id} sent a reply that Tribunal cannot read (${fields.join(', ')}). Try again later.`);
  }
  if (UNSUPPORTED_ERRORS.includes(name)) return new InputError(`${detail}. Choose another exchange.id.`);
  const remedy = baseUrl ? `exchange.baseUrl (${new URL(baseUrl).origin})` : 'the network';
  const problem = /Network|Timeout/.test(name) ? `Cannot reach ${id}` : `${id} gave no usable answer`;
  return new ExchangeError(`${problem}: ${detail}. Check ${remedy} and try again.`);
}

function explainReply(error: unknown, { status, code = '' }: Reply, source: Source, detail: string): ExchangeError {
  const { id, mode, market } = source;
  if (status >= 500) return new ExchangeError(`${id} answered ${detail}. Try again later.`);
  if (isClockRefusal(id, error)) {
    return new ExchangeError(`${id} found the request too old or too early (${detail}). Check this machine's clock.`);
  }
  if (mode !== 'paper' && (status === 401 || KEY_CODES[id]?.includes(code))) {
    return new ExchangeAccessError(
      `${id} refused the API key (${detail}). Check that ${exchangeSecretNames(source).join(' and ')} are a ${mode} ` +
        `key's, that it has not expired and may trade ${market} markets, and that its IP list holds this address.`,
    );
  }
  if (REGION_STATUSES.includes(status) || (id === 'bybit' && BYBIT_REGION_CODES.includes(code))) {
    return new ExchangeAccessError(
      `${id} refuses requests from this region or address (${status >= 400 ? `HTTP ${status}` : detail}). ` +
        'Run Tribunal in a region that it serves, or set exchange.id to an exchange that serves yours.',
    );
  }
  return new ExchangeError(`${id} answered ${detail}.`);
}

function detailOf(error: unknown, reply: Reply | undefined): string {
  if (reply) return reply.code === undefined ? `HTTP ${reply.status} ${reply.text}` : `${reply.code}: ${reply.text}`;
  if (error instanceof Error && /Timeout/.test(error.name)) return 'no answer in time';
  return messageOf(error).replace(/^\w+ [A-Z]+ https?:\S+ (fetch failed: )?/, '');
}

function withoutSecrets(text: string, { apiKey, secret, password }: Client): string {
  let safe = text.replace(/https?:\/\/\S+|origin_string.*|sign(ature)?=\S+/gis, '…');
  for (const value of [apiKey, secret, password]) if (value) safe = safe.replaceAll(value, '…');
  return safe.slice(0, MAX_DETAIL_LENGTH).replace(/[.\s]+$/, '');
}
