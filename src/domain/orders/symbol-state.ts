import * as z from 'zod';
import { decimalSchema } from '../decimal.js';
import type { AlertCode } from '../records/notice.js';
import { tcaSchema } from '../records/tca.js';
import { tradeSchema } from '../records/trade.js';
import { actionSchema } from '../risk/action.js';
import { trackedOrderSchema } from './tracked-order.js';

/** The store has no transactions, so a record is born in the write that causes it and copied out afterwards. */
const outboxEntrySchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('fill'), tca: tcaSchema }),
  z.object({ kind: z.literal('closed'), trade: tradeSchema }),
  z.object({ kind: z.literal('outcome'), planId: z.string(), action: actionSchema }),
  z.object({ kind: z.literal('alert'), code: z.custom<AlertCode>(), message: z.string() }),
]);
export type OutboxEntry = z.infer<typeof outboxEntrySchema>;

/** One symbol's orders. At most one is alive at a time: the entry, then the stop, then the exit. */
export const symbolStateSchema = z.object({
  /** Rises with every change to the book or its position, so that nobody acts on a view that has been overtaken. */
  revision: z.int(),
  lease: z.object({ holder: z.string(), until: z.number() }).nullable(),
  order: trackedOrderSchema.nullable(),
  outbox: z.array(outboxEntrySchema),
  /** The event that each alert was last raised for. */
  alerted: z.record(z.string(), z.string()),
  cooldownUntil: z.number(),
  /** Coins left over from closed positions, too few to sell. */
  dust: decimalSchema,
});
export type SymbolState = z.infer<typeof symbolStateSchema>;

export const NEW_SYMBOL_STATE: SymbolState = {
  revision: 0,
  lease: null,
  order: null,
  outbox: [],
  alerted: {},
  cooldownUntil: 0,
  dust: '0',
};
