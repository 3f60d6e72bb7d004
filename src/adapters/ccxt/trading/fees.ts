import type Big from 'big.js';
import type { MarketInterface as Market } from 'ccxt';
import { dec } from '../../../domain/decimal.js';
import type { Settings } from '../../../domain/settings/settings.js';
import { MINUTE_MS } from '../../../domain/time.js';
import { fetchCandles } from '../candles.js';
import { withListing } from '../listing.js';
import type { Fill } from '../venues/venue.js';

const CANDLES_SEARCHED = 5;

/** On a spot buy, venues take the fee out of the coins that were bought. */
export function isTakenFromCoins(market: Market, { side, fee }: Fill): boolean {
  return market.spot === true && side === 'buy' && fee.coin === market.baseId;
}

/** Values the fees of one market's fills in its quote currency. It asks for a third coin's price once for each minute. */
export function feeValuer(exchange: Settings['exchange'], market: Market): (fill: Fill) => Promise<Big> {
  const prices = new Map<string, Promise<number | undefined>>();

  /** The last close before the fill, so that every lookup gives the same value. */
  function priceOf(coin: string, time: number): Promise<number | undefined> {
    const minute = Math.floor(time / MINUTE_MS) * MINUTE_MS;
    const key = `${coin} ${minute}`;
    const price =
      prices.get(key) ??
      withListing({ ...exchange, market: 'spot' }, `${coin}/${market.quote}`, (listing) =>
        fetchCandles(listing, '1m', minute - CANDLES_SEARCHED * MINUTE_MS, minute),
      ).then(
        (candles) => candles.at(-1)?.close,
        () => undefined,
      );
    prices.set(key, price);
    return price;
  }

  return async ({ fee, price, quantity, time }) => {
    if (fee.coin === market.quoteId || fee.amount === '0') return dec(fee.amount);
    const coinPrice = fee.coin === market.baseId ? price : await priceOf(fee.coin, time);
    // A missing price must not hide a fill, whose position is waiting for its stop. The configured rate stands in.
    if (coinPrice === undefined) return dec(price).times(quantity).times(exchange.feeBps).div(10_000);
    return dec(fee.amount).times(coinPrice);
  };
}
