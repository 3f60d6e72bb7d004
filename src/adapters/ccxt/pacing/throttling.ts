import { messageOf } from '../../../domain/errors.js';
import { MINUTE_MS } from '../../../domain/time.js';
import { retryAfterMs } from '../../http/retry-after.js';
import { type Reply, replyOf } from '../failure.js';
import type { Charge, Limit } from './limits.js';

/** A venue's demand for silence. */
export interface Pause {
  ms: number;
  /** The limit that was passed. With none, every request waits. */
  limit: Limit | undefined;
  reason: string;
}

const USUAL_PAUSE_MS = 2000;
const BINANCE_TOO_MANY_ORDERS = '-1015';
const BINANCE_SHORTEST_BAN_MS = 2 * MINUTE_MS;
const BYBIT_BAN_MS = 10 * MINUTE_MS;
const CODES: Record<string, string[]> = {
  binance: ['-1003', BINANCE_TOO_MANY_ORDERS],
  okx: ['50011', '50040', '50061'],
  bybit: ['429', '10006', '10018', '10429', '170005', '170222'],
};

/** The pause that a failure asks for, if it is throttling. The venue has then not acted on the request. */
export function pauseOf(id: string, error: unknown, charges: Charge[]): Pause | undefined {
  const reply = replyOf(error);
  if (!reply || !isThrottling(id, reply, messageOf(error))) return undefined;
  const { status, code, headers } = reply;
  const firewall = id === 'binance' && status === 403 ? ', from its firewall' : '';
  const reason = `${id} is limiting requests (${status < 400 ? `code ${code}` : `HTTP ${status}`}${firewall}).`;
  const askedMs = retryAfterMs(headers);
  if (id === 'binance' && code === BINANCE_TOO_MANY_ORDERS) {
    const limit = charges.find(({ limit }) => limit.name === 'orders')?.limit;
    return { ms: askedMs ?? limit?.windowMs ?? USUAL_PAUSE_MS, limit, reason };
  }
  return { ...(askedMs ? { ms: askedMs, limit: undefined } : impliedPause(id, reply, charges[0]?.limit)), reason };
}

function isThrottling(id: string, { status, code = '' }: Reply, words: string): boolean {
  // A server's error leaves the outcome unknown, whatever it says.
  if (status >= 500) return false;
  if (status === 418 || status === 429 || CODES[id]?.includes(code)) return true;
  // Bybit answers 403 both to a barred region and to an address that asks too often, and tells them apart in words.
  if (status === 403) return id === 'binance' || /too frequent/i.test(words);
  return !(id in CODES) && /too many requests|rate limit/i.test(words);
}

/** Without Retry-After. OKX and Bybit limit each route apart, and Binance the whole address. */
function impliedPause(id: string, { status, headers }: Reply, own: Limit | undefined): Omit<Pause, 'reason'> {
  if (id === 'binance') return { ms: status === 418 ? BINANCE_SHORTEST_BAN_MS : MINUTE_MS, limit: undefined };
  if (id === 'bybit' && status === 403) return { ms: BYBIT_BAN_MS, limit: undefined };
  // Both stamps are on Bybit's clock.
  const resetMs = Number(headers.get('x-bapi-limit-reset-timestamp')) - Number(headers.get('timenow') ?? Number.NaN);
  return { ms: resetMs > 0 ? resetMs : (own?.windowMs ?? USUAL_PAUSE_MS), limit: own };
}
