import { AsyncLocalStorage } from 'node:async_hooks';
import type { Exchange as Client } from 'ccxt';
import type { Clock } from '../../../ports/clock.js';
import { isTradingVenue, type Source } from '../source.js';
import { currentCaller } from './caller.js';
import { CHARGES, type Charge } from './limits.js';
import { Pacer, type Ticket } from './pacer.js';
import { pauseOf } from './throttling.js';

const pacers = new WeakMap<Clock, Map<string, Pacer>>();
const inFlight = new AsyncLocalStorage<{ pacer: Pacer; charges: Charge[] }>();

/** A venue counts by address and account, so every client in the process shares one pacer. Binance's futures are apart. */
function pacerOf({ id, mode, baseUrl }: Source, api: string, clock: Clock): Pacer {
  const known = pacers.get(clock) ?? new Map<string, Pacer>();
  const key = [id, mode === 'demo', baseUrl, api.startsWith('fapi')].join(' ');
  const pacer = known.get(key) ?? new Pacer(id, clock);
  pacers.set(clock, known.set(key, pacer));
  return pacer;
}

/**
 * Makes every request of the client wait its turn. A throttled query is asked again after a short pause. A throttled
 * order never is: its sender decides. Exchanges that only supply prices keep ccxt's limiter, and have just the pauses.
 */
export function pace(client: Client, source: Source): void {
  const { id } = source;
  client.enableRateLimit = !isTradingVenue(id);
  const request = client.fetch2.bind(client);
  client.fetch2 = async (path, group, method, params = {}, ...rest) => {
    const { clock, priority, sending } = currentCaller();
    const api = String(group);
    const pacer = pacerOf(source, api, clock);
    const charges = isTradingVenue(id) ? CHARGES[id]({ api, route: `${method} ${path}`, params }) : [];
    const ticket: Ticket = { charges, priority, sendBy: sending?.sendBy };
    for (;;) {
      await pacer.admit(ticket);
      try {
        return await inFlight.run({ pacer, charges }, () => request(path, group, method, params, ...rest));
      } catch (error) {
        const pause = pauseOf(id, error, charges);
        if (!pause) throw error;
        const throttled = pacer.pause(pause);
        if (sending) throw throttled;
      } finally {
        pacer.release(ticket);
      }
    }
  };
  if (id === 'binance') readUsage(client);
}

/** Binance counts what other processes at this address have spent too, such as `close` beside `run`. */
function readUsage(client: Client): void {
  const onResponse = client.onRestResponse.bind(client);
  client.onRestResponse = (status, reason, url, method, replyHeaders, ...rest) => {
    const { pacer, charges = [] } = inFlight.getStore() ?? {};
    const headers = new Headers(replyHeaders);
    const venueTime = Date.parse(headers.get('date') ?? '');
    // Binance says that this route's count is wrong.
    for (const { limit } of url.includes('bookTicker') ? [] : charges) {
      const used = Number(limit.usedHeader && headers.get(limit.usedHeader));
      if (used > 0 && venueTime > 0) pacer?.observe(limit, used, venueTime);
    }
    return onResponse(status, reason, url, method, replyHeaders, ...rest);
  };
}
