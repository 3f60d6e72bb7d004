import * as z from 'zod';
import { decimalSchema } from '../decimal.js';

/** An exchange's rules for one symbol. Quantities are always in the base coin, never in contracts. */
export const instrumentSchema = z.object({
  quantityStep: decimalSchema,
  priceStep: decimalSchema,
  minQuantity: decimalSchema,
  /** The largest market order, where the exchange has one. */
  maxQuantity: decimalSchema.nullable(),
  minNotional: decimalSchema,
});
export type Instrument = z.infer<typeof instrumentSchema>;

export function isSameInstrument(a: Instrument, b: Instrument): boolean {
  return instrumentSchema.keyof().options.every((rule) => a[rule] === b[rule]);
}

export interface Quote {
  bid: number;
  ask: number;
  time: number;
}

export function midPrice(quote: Quote): number {
  return (quote.bid + quote.ask) / 2;
}

/** Symbols are `BASE/QUOTE` everywhere, on perpetuals too. */
export function splitSymbol(symbol: string): { base: string; quote: string } {
  const [base = '', quote = ''] = symbol.split('/');
  return { base, quote };
}
