import type { binance, bybit, Exchange as Client, okx } from 'ccxt';
import { InputError } from '../../../domain/errors.js';
import { MINUTE_MS } from '../../../domain/time.js';
import type { Clock } from '../../../ports/clock.js';
import type { Secrets } from '../../../ports/secrets.js';
import { type Credentials, createClient } from '../client.js';
import { asCaller, currentCaller } from '../pacing/caller.js';
import {
  exchangeSecretNames,
  isTradingVenue,
  RECEIVE_WINDOW_MS,
  type Source,
  TRADING_VENUES,
  type TradingVenue,
} from '../source.js';
import { binancePerpetual } from '../venues/binance-perpetual.js';
import { binanceSpot } from '../venues/binance-spot.js';
import { bybitVenue } from '../venues/bybit.js';
import { okxVenue } from '../venues/okx.js';
import type { Venue } from '../venues/venue.js';
import { WithheldError } from './rejections.js';

const RESYNC_AFTER_MS = 10 * MINUTE_MS;

export function tradingVenueOf({ id, mode }: Source): TradingVenue {
  if (isTradingVenue(id)) return id;
  throw new InputError(
    `${mode} trading works on ${TRADING_VENUES.join(', ')}, not on ${id}. Change exchange.id, or set exchange.mode to paper.`,
  );
}

function credentialsFor(source: Source, secrets: Secrets): Credentials {
  const names = exchangeSecretNames(source);
  const values = names.map((name) => secrets[name]?.trim());
  const [apiKey, secret, password] = values;
  const missing = names.filter((_, index) => !values[index]);
  if (!apiKey || !secret || missing.length > 0) {
    throw new InputError(
      `${source.mode} trading on ${source.id} needs ${missing.join(' and ')}, in the environment or .env (on AWS: npm run secrets).`,
    );
  }
  return { apiKey, secret, password };
}

/** A client that signs with the user's key, on the venue's clock, and never past an order's deadline. */
export class Connection {
  readonly venue: Venue;
  #offsetMs = 0;
  #sync: { done: Promise<void>; at: number } | undefined;

  static async open(source: Source, secrets: Secrets, clock: Clock): Promise<Connection> {
    const id = tradingVenueOf(source);
    return new Connection(id, source, await createClient(source, credentialsFor(source, secrets)), clock);
  }

  private constructor(
    id: TradingVenue,
    { market }: Source,
    readonly client: Client,
    private readonly clock: Clock,
  ) {
    if (id === 'okx') this.venue = okxVenue(client as okx);
    else if (id === 'bybit') this.venue = bybitVenue(client as bybit);
    else this.venue = (market === 'spot' ? binanceSpot : binancePerpetual)(client as binance);

    client.options.recvWindow = RECEIVE_WINDOW_MS[id];
    client.nonce = () => this.venueTime();
    const sign = client.sign.bind(client);
    // Signing comes after the rate limiter's wait, so it is the last moment at which an order can be held back.
    client.sign = (path, api, method, params) => {
      const request = sign(path, api, method, params);
      const { sending } = currentCaller();
      if (sending && method === 'POST') {
        if (clock.now() > sending.sendBy) throw new WithheldError('expired', 'The time to send the order ran out.');
        sending.signed = true;
      }
      return request;
    };
  }

  venueTime(): number {
    return this.clock.now() + this.#offsetMs;
  }

  /**
   * A drifting clock would get a stop refused, or stretch the receive window. The offset is taken when the reply has
   * arrived, so it errs behind the venue. If the venue does not tell its time, the last offset serves.
   */
  syncClock(): Promise<void> {
    const now = this.clock.now();
    if (!this.#sync || Math.abs(now - this.#sync.at) > RESYNC_AFTER_MS) {
      // Every request waits for this one. Like an order, it sits out no pause.
      const sending = { sendBy: now, signed: false };
      const done = asCaller({ clock: this.clock, priority: 'protective', sending }, () => this.client.fetchTime()).then(
        (time) => {
          if (time) this.#offsetMs = time - this.clock.now();
        },
        () => this.forgetSync(),
      );
      this.#sync = { done, at: now };
    }
    return this.#sync.done;
  }

  forgetSync(): void {
    this.#sync = undefined;
  }
}
