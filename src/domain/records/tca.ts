import * as z from 'zod';
import { decimalSchema } from '../decimal.js';

/** What one order cost. A positive number of basis points is a cost, on either side. */
export const tcaSchema = z.object({
  orderId: z.string(),
  decisionId: z.string(),
  symbol: z.string(),
  time: z.number(),
  side: z.enum(['buy', 'sell']),
  purpose: z.enum(['entry', 'exit', 'stop']),
  decisionPrice: decimalSchema,
  arrivalPrice: decimalSchema,
  /** Null when nothing filled. */
  fillPrice: decimalSchema.nullable(),
  delayMs: z.number(),
  /** From decision to arrival: the price of the debate's own delay. */
  delayCostBps: z.number(),
  /** From arrival to fill. */
  slippageBps: z.number(),
  quantity: decimalSchema,
  filledShare: z.number(),
  /** In the quote currency. */
  fee: decimalSchema,
});
export type Tca = z.infer<typeof tcaSchema>;
