import type { MarketInterface as Market } from 'ccxt';
import { type Decimal, dec, toDecimal } from '../../domain/decimal.js';
import type { Instrument } from '../../domain/market/instrument.js';
import type { Listing } from './listing.js';

const FINEST_STEP = '0.00000001';
/** ccxt's values of `precisionMode`. A third counts significant digits, which gives no step. */
const DECIMAL_PLACES = 2;
const TICK_SIZE = 4;

/** The base coin in one unit of the venue's order size: a contract on a perpetual, a coin on spot. */
export function contractSize(market: Market): Decimal {
  return toDecimal(market.contractSize ?? 1);
}

export function instrumentOf({ client, market }: Listing): Instrument {
  const inBase = (size: number | string): Decimal => toDecimal(dec(size).times(contractSize(market)));
  const step = (precision: number | undefined): Decimal => {
    if (precision && client.precisionMode === TICK_SIZE) return toDecimal(precision);
    if (precision !== undefined && client.precisionMode === DECIMAL_PLACES) return toDecimal(dec(10).pow(-precision));
    return FINEST_STEP;
  };
  const amountStep = step(market.precision.amount);
  const { amount, cost, market: marketOrder } = market.limits;
  const largest = largestMarketOrder(client.id, market);
  return {
    quantityStep: inBase(amountStep),
    priceStep: step(market.precision.price),
    minQuantity: inBase(Math.max(amount?.min ?? 0, marketOrder?.min ?? 0, Number(amountStep))),
    maxQuantity: largest ? inBase(largest) : null,
    minNotional: toDecimal(cost?.min ?? market.info?.lotSizeFilter?.minNotionalValue ?? 0),
  };
}

/** ccxt reports the limit for resting orders on OKX and Bybit, which is far higher than the one for market orders. */
function largestMarketOrder(id: string, { spot, info, limits }: Market): number | undefined {
  const ownLimit =
    id === 'bybit'
      ? (info.lotSizeFilter?.maxMktOrderQty ?? info.lotSizeFilter?.maxMarketOrderQty)
      : id === 'okx' && !spot && Math.min(info.maxMktSz, info.maxStopSz || Number.POSITIVE_INFINITY);
  return Number(ownLimit) || limits.market?.max || limits.amount?.max;
}
