import type { MarketInterface as Market } from 'ccxt';
import { type Decimal, toDecimal } from '../../../domain/decimal.js';
import { ExchangeError, InputError, messageOf, ThrottledError } from '../../../domain/errors.js';
import type {
  FundingPayment,
  OpenOrder,
  OrderRef,
  OrderRequest,
  OrderState,
  OutsideFill,
  SendResult,
} from '../../../domain/orders/order.js';
import type { Settings } from '../../../domain/settings/settings.js';
import type { Clock } from '../../../ports/clock.js';
import type { Exchange } from '../../../ports/exchange.js';
import type { Secrets } from '../../../ports/secrets.js';
import { explainFailure, isClockRefusal } from '../failure.js';
import { findListing } from '../listing.js';
import { asCaller, type Caller, type Sending } from '../pacing/caller.js';
import { RECEIVE_WINDOW_MS, type TradingVenue } from '../source.js';
import type { KeyRights, Venue } from '../venues/venue.js';
import { Connection, tradingVenueOf } from './connection.js';
import { feeValuer } from './fees.js';
import { stateOf } from './order-state.js';
import { causeOf } from './rejections.js';

type Call<T> = (venue: Venue, market: Market, connection: Connection) => Promise<T>;

type Terms = Omit<Caller, 'clock'>;

/** After a request that had to come before an order has failed. */
const UNSENT_PAUSE_MS = 2000;

const asked = (urgent: boolean): Terms => ({ priority: urgent ? 'urgent' : 'ordinary' });

/** A demo or live account on Binance, OKX or Bybit. */
export class CcxtExchange implements Exchange {
  readonly receiveWindowMs: number;
  readonly stopMove: Exchange['stopMove'];
  readonly #id: TradingVenue;
  #connection: Promise<Connection> | undefined;
  #accountId: Promise<string | null> | undefined;

  constructor(
    private readonly settings: Settings['exchange'],
    private readonly secrets: Secrets,
    private readonly clock: Clock,
  ) {
    this.#id = tradingVenueOf(settings);
    this.receiveWindowMs = RECEIVE_WINDOW_MS[this.#id];
    // Binance amends no stop, and on spot a resting one locks the coins that a second would need.
    this.stopMove = this.#id !== 'binance' ? 'amend' : settings.market === 'spot' ? 'replace' : 'overlap';
  }

  async accountId(symbol: string): Promise<string | null> {
    // All symbols share the answer, so one that is delisted must fail before it can ask for the others.
    await this.#call(symbol, async () => undefined, asked(true));
    this.#accountId ??= this.#call(symbol, (venue, market) => venue.accountId(market), asked(true)).catch(
      (error: unknown) => {
        this.#accountId = undefined;
        throw error;
      },
    );
    return this.#accountId;
  }

  async maintenanceMargin(symbol: string, notional: number): Promise<number> {
    if (this.settings.market === 'spot') return 0;
    const tiers = await this.#call(symbol, (venue, market) => venue.marginTiers(market));
    const tier = tiers.sort((a, b) => a.cap - b.cap).find(({ cap }) => notional <= cap) ?? tiers.at(-1);
    if (!tier) throw new ExchangeError(`${this.#id} lists no margin tiers for ${symbol}.`);
    return tier.deduction > 0 ? tier.rate - tier.deduction / notional : tier.rate;
  }

  async prepare(symbol: string): Promise<void> {
    await this.checkAccount(symbol);
    if (this.settings.market === 'spot') return;
    await this.#call(symbol, (venue, market) => venue.setLeverage(market, this.settings.leverage));
  }

  /** Refuses a market or an account mode that Tribunal cannot trade in. Changes nothing. */
  checkAccount(symbol: string): Promise<void> {
    return this.#call(symbol, async (venue, market) => {
      if (market.active === false) throw new InputError(`${this.#id} has halted or delisted ${symbol}.`);
      const obstacle = await venue.obstacle(market);
      if (obstacle) throw new InputError(obstacle);
    });
  }

  keyRights(symbol: string): Promise<KeyRights | null> {
    return this.#call(symbol, (venue, market) => venue.keyRights(market));
  }

  send(order: OrderRequest, sendBy: number): Promise<SendResult> {
    return this.#submit(order, sendBy, (venue, market) => {
      if (order.replaces && this.stopMove !== 'replace') throw new InputError(`${this.#id} cannot replace this stop.`);
      return venue.place(market, order);
    });
  }

  amend(stop: OrderRequest, sendBy: number): Promise<SendResult> {
    return this.#submit(stop, sendBy, (venue, market) => {
      if (!venue.amend) throw new InputError(`${this.#id} cannot amend a stop.`);
      return venue.amend(market, stop);
    });
  }

  async #submit(order: OrderRequest, sendBy: number, submit: Call<void>): Promise<SendResult> {
    const sending: Sending = { sendBy, signed: false };
    try {
      await this.#call(order.symbol, submit, { priority: order.reduceOnly ? 'protective' : 'ordinary', sending });
      return { outcome: 'accepted' };
    } catch (error) {
      if (error instanceof ThrottledError)
        return { outcome: 'throttled', retryAt: error.retryAt, message: error.message };
      const [cause, message] = [causeOf(this.#id, error, sending.signed), messageOf(error)];
      if (!cause && !sending.signed)
        return { outcome: 'throttled', retryAt: this.clock.now() + UNSENT_PAUSE_MS, message };
      return cause ? { outcome: 'rejected', cause, message } : { outcome: 'unresolved', message };
    }
  }

  lookup(order: OrderRef, urgent = false): Promise<OrderState | null> {
    const lookup: Call<OrderState | null> = async (venue, market) => {
      const execution = await venue.lookup(market, order);
      return execution && stateOf(execution, market, this.settings);
    };
    return this.#call(order.symbol, lookup, asked(urgent));
  }

  cancel(order: OrderRef): Promise<void> {
    return this.#call(order.symbol, (venue, market) => venue.cancel(market, order), asked(true));
  }

  async openOrders(symbol: string, urgent = false): Promise<OpenOrder[]> {
    const orders = await this.#call(symbol, (venue, market) => venue.openOrders(market), asked(urgent));
    return orders.map((order) => ({ ...order, symbol }));
  }

  holding(symbol: string, urgent = false): Promise<Decimal> {
    return this.#call(symbol, (venue, market) => venue.holding(market), asked(urgent));
  }

  freeQuote(symbol: string): Promise<Decimal> {
    return this.#call(symbol, (venue, market) => venue.freeQuote(market));
  }

  async funding(symbol: string, since: number): Promise<FundingPayment[]> {
    if (this.settings.market === 'spot') return [];
    return this.#call(symbol, async (venue, market, connection) =>
      after(since, await venue.funding(market, since + 1, Math.max(since + 1, connection.venueTime()))),
    );
  }

  fills(symbol: string, since: number, urgent = false): Promise<OutsideFill[]> {
    const read: Call<OutsideFill[]> = async (venue, market, connection) => {
      const fills = after(since, await venue.fills(market, since + 1, connection.venueTime()));
      const valueFee = feeValuer(this.settings, market);
      return Promise.all(
        fills.map(async (fill) => {
          const { fee: _, ...terms } = fill;
          return { ...terms, feeQuote: toDecimal(await valueFee(fill)) };
        }),
      );
    };
    return this.#call(symbol, read, asked(urgent));
  }

  #call<T>(symbol: string, call: Call<T>, terms = asked(false)): Promise<T> {
    return asCaller({ clock: this.clock, ...terms }, async () => {
      this.#connection ??= Connection.open(this.settings, this.secrets, this.clock);
      const connection = await this.#connection;
      const [{ market }] = await Promise.all([findListing(this.settings, symbol), connection.syncClock()]);
      try {
        return await call(connection.venue, market, connection);
      } catch (error) {
        if (isClockRefusal(this.#id, error)) connection.forgetSync();
        throw explainFailure(error, this.settings, connection.client);
      }
    });
  }
}

function after<T extends { time: number }>(since: number, rows: T[]): T[] {
  return rows.filter(({ time }) => time > since).sort((a, b) => a.time - b.time);
}
