import * as z from 'zod';

export const exchangeSchema = z.strictObject({
  id: z.string().toLowerCase().default('binance'),
  mode: z.enum(['paper', 'demo', 'live']).default('paper'),
  market: z.enum(['spot', 'perpetual']).default('spot'),
  leverage: z.int().min(1).max(10).default(1),
  /** Replaces the origin of every API address, for a regional host or a local server. */
  baseUrl: z.url({ protocol: /^https?$/ }).optional(),
  /** A side. Charged on paper, and assumed by the gates everywhere. */
  feeBps: z.number().min(0).max(200).default(10),
  slippageBps: z.number().min(0).max(200).default(2),
});

export const executionSchema = z.strictObject({
  /** An entry is dropped when the price has moved further than this since the decision. */
  maxSlippageBps: z.number().positive().default(50),
  verdictLifeMinutes: z.number().positive().max(240).default(15),
});
