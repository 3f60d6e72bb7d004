import Big from 'big.js';
import * as z from 'zod';

/** Money, prices and quantities are stored and printed as plain decimal strings, and computed with `dec`. */
export const decimalSchema = z.string().regex(/^-?\d+(\.\d+)?$/);
export type Decimal = string;

export function dec(value: Big.BigSource): Big {
  return new Big(value);
}

export function toDecimal(value: Big.BigSource): Decimal {
  return new Big(value).toFixed();
}

/** Rounds a positive value to a multiple of an exchange's step. */
export function roundToStep(value: Big, step: Decimal, direction: 'down' | 'up'): Big {
  const mode = direction === 'down' ? Big.roundDown : Big.roundUp;
  // Most steps are a number of decimals, which needs no long division.
  if (/^0\.0*1$/.test(step)) return value.round(step.length - 2, mode);
  return value.div(step).round(0, mode).times(step);
}
