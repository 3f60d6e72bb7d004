import { withPosition } from '../../src/domain/account/account.js';
import { withStopAt } from '../../src/domain/account/position.js';
import { MINUTE_MS } from '../../src/domain/time.js';
import { accountItem } from '../../src/steps/trading/account-item.js';
import { closePositions } from '../../src/steps/trading/close-positions.js';
import { createExchange } from '../../src/wiring/exchange.js';
import { openAccount } from '../support/venues/account.js';
import { BTC, trader } from './trader.js';

/** The production steps through the real ccxt clients. The venue quotes 60,000 and holds 100,000 USDT. */
export async function liveTrader(context, options) {
  const { venue, settings, store, market, clock, exchange } = await openAccount(context, options);
  const { book } = venue;
  const t = trader({ settings, store, market, clock, exchange });
  return {
    ...t,
    venue,
    book,
    held: () => (book.spot ? book.balance('BTC') : book.position('BTC')),
    gained: () => book.balance('USDT').minus(100_000),
    /** The triggers of the orders that rest on the venue. */
    stops: () => book.open('BTC').map(({ stopPrice }) => Number(stopPrice)),
    close: async (more) => (await closePositions(t.context, { symbol: BTC, ...more })).results[0],
    later(price, ms = MINUTE_MS) {
      clock.time += ms;
      venue.setPrice(price);
    },
    /** Gives the position a tighter stop, as a closed candle would, and reconciles. */
    async trailTo(level) {
      await accountItem(store).update((account) =>
        withPosition(account, withStopAt(account.positions[BTC], level, clock.now())),
      );
      return t.reconcile();
    },
    /** Starts the throttling once the entry has filled and been read, so that it meets the stop. */
    throttleStop(seconds) {
      const send = exchange.send.bind(exchange);
      exchange.send = (order, sendBy) => {
        if (order.kind === 'stop') {
          exchange.send = send;
          venue.throttle(seconds);
        }
        return send(order, sendBy);
      };
    },
    /** As a new process would, it knows nothing of earlier requests. */
    restart() {
      t.context.exchange = createExchange({ ...t.context, secrets: venue.secrets });
    },
    /** From now on, notes each request that arrives while the position is on the venue without a stop. */
    watchGaps() {
      const gaps = [];
      const push = venue.requests.push.bind(venue.requests);
      venue.requests.push = (request) => {
        if (this.held().abs().gte(book.rules('BTC').step) && book.open('BTC').length === 0) gaps.push(request.route);
        return push(request);
      };
      return gaps;
    },
  };
}
