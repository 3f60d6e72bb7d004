import { type Decimal, dec, roundToStep, toDecimal } from '../decimal.js';
import { type Instrument, splitSymbol } from '../market/instrument.js';
import type { Settings } from '../settings/settings.js';

/** Shares of the bid. The price seldom falls this far in the seconds that a rehearsal takes. */
const STOP = 0.95;
const MOVED_STOP = 0.96;
/** A demo account's fee is not known before its first fill. This is above any venue's. */
const FEE_ROOM_BPS = 50;

/** OKX refuses spot orders of very little value, and lists no minimum. This is the one that Binance and Bybit list. */
const UNLISTED_MIN_USD = 5;

export interface SmallestTrade {
  quantity: Decimal;
  stop: Decimal;
  movedStop: Decimal;
}

/** The smallest long whose stop and exit still meet the minimums, after a spot fee has been taken from its coins. */
export function smallestTrade(
  symbol: string,
  instrument: Instrument,
  bid: number,
  { market, feeBps }: Settings['exchange'],
): SmallestTrade {
  const { quantityStep, priceStep, minQuantity, minNotional } = instrument;
  const movedStop = roundToStep(dec(bid).times(MOVED_STOP), priceStep, 'down');
  const lower = roundToStep(dec(bid).times(STOP), priceStep, 'down');
  const stop = lower.eq(movedStop) ? lower.minus(priceStep) : lower;
  const isUnlisted = market === 'spot' && Number(minNotional) === 0 && splitSymbol(symbol).quote.includes('USD');
  const byValue = dec(isUnlisted ? UNLISTED_MIN_USD : minNotional).div(stop);
  const sellable = roundToStep(byValue.gt(minQuantity) ? byValue : dec(minQuantity), quantityStep, 'up');
  const kept = market === 'spot' ? 1 - Math.max(feeBps, FEE_ROOM_BPS) / 10_000 : 1;
  const quantity = roundToStep(sellable.div(kept), quantityStep, 'up');
  return { quantity: toDecimal(quantity), stop: toDecimal(stop), movedStop: toDecimal(movedStop) };
}
