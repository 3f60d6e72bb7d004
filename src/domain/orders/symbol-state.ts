import * as z from 'zod';
import { decimalSchema } from '../decimal.js';
import type { AlertCode } from '../records/notice.js';
import { tcaSchema } from '../records/tca.js';
import { tradeSchema } from '../records/trade.js';
import { actionSchema } from '../risk/action.js';
import { type TrackedOrder, trackedOrderSchema } from './tracked-order.js';

/** The store has no transactions, so a record is first stored by the write that causes it, and copied out afterwards. */
const outboxEntrySchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('fill'), tca: tcaSchema }),
  z.object({ kind: z.literal('closed'), trade: tradeSchema }),
  z.object({ kind: z.literal('outcome'), planId: z.string(), action: actionSchema }),
  z.object({ kind: z.literal('alert'), code: z.custom<AlertCode>(), message: z.string() }),
]);
export type OutboxEntry = z.infer<typeof outboxEntrySchema>;

/** What the account keeps for one symbol besides its position. */
export const symbolStateSchema = z.object({
  /** Rises with every change to this or to the position, so that nobody acts on a view that is out of date. */
  revision: z.int(),
  lease: z.object({ holder: z.string(), until: z.number() }).nullable(),
  /** The entry, then the stop, then the exit. */
  order: trackedOrderSchema.nullable(),
  /** The stop that `order` takes over from. It is cancelled once that has worked, so there is no gap between them. */
  replaced: trackedOrderSchema.nullable(),
  outbox: z.array(outboxEntrySchema),
  /** The event that each alert was last raised for. */
  alerted: z.record(z.string(), z.string()),
  cooldownUntil: z.number(),
  /** What is left of closed positions, too little to trade. Negative after a short. */
  dust: decimalSchema,
  /** Why the exchange could not report on the symbol at the last try. */
  unreachable: z.enum(['wrong_account', 'delisted']).nullable(),
});
export type SymbolState = z.infer<typeof symbolStateSchema>;

export const NEW_SYMBOL_STATE: SymbolState = {
  revision: 0,
  lease: null,
  order: null,
  replaced: null,
  outbox: [],
  alerted: {},
  cooldownUntil: 0,
  dust: '0',
  unreachable: null,
};

/** The order that has to become final or rest before anything else is done on the symbol. */
export function pendingOrder({ order, replaced }: SymbolState): TrackedOrder | null {
  return order && order.state !== 'resting' ? order : replaced;
}
