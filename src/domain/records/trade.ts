import * as z from 'zod';
import { decimalSchema } from '../decimal.js';
import { REGIMES } from '../market/snapshot.js';
import { sideSchema } from '../risk/action.js';

export const EXIT_REASONS = [
  'stop',
  'trailing_stop',
  'target',
  'judge',
  'close',
  'no_stop',
  'by_hand',
  'written_off',
] as const;
export type ExitReason = (typeof EXIT_REASONS)[number];

/** A closed position. */
export const tradeSchema = z.object({
  /** The id of the decision that opened it. */
  id: z.string(),
  symbol: z.string(),
  side: sideSchema,
  regime: z.enum(REGIMES),
  reason: z.string(),
  quantity: decimalSchema,
  entryTime: z.number(),
  entryPrice: decimalSchema,
  exitTime: z.number(),
  exitPrice: decimalSchema,
  exitReason: z.enum(EXIT_REASONS),
  /** Each level the stop stood at, oldest first. */
  stops: z.array(z.object({ time: z.number(), price: z.number() })),
  fees: decimalSchema,
  /** Positive when received. */
  funding: decimalSchema,
  /** After fees and funding. */
  pnl: decimalSchema,
  /** `pnl` in multiples of the risk at entry. */
  r: z.number(),
});
export type Trade = z.infer<typeof tradeSchema>;
