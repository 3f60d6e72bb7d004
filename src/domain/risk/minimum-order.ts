import type Big from 'big.js';
import { dec, roundToStep } from '../decimal.js';
import type { Instrument } from '../market/instrument.js';
import type { Settings } from '../settings/settings.js';

/**
 * The least quantity that can be bought and then sold again at `lowestPrice`. The stop is an order too: it must meet
 * the minimums at its own price, after a fee taken in the base coin.
 */
export function leastQuantity(instrument: Instrument, lowestPrice: number, exchange: Settings['exchange']): Big {
  const { quantityStep, minQuantity, minNotional } = instrument;
  const least = [dec(minQuantity), dec(minNotional).div(lowestPrice)].reduce(
    (most, quantity) => (quantity.gt(most) ? quantity : most),
    dec(quantityStep),
  );
  const sellable = roundToStep(least, quantityStep, 'up');
  if (exchange.market !== 'spot') return sellable;
  return roundToStep(sellable.div(1 - exchange.feeBps / 10_000), quantityStep, 'up');
}
