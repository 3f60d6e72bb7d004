import * as z from 'zod';
import { InputError } from '../../domain/errors.js';
import { symbolSchema } from '../../domain/settings/settings.js';
import { isRecent, MINUTE_MS } from '../../domain/time.js';
import { triggerSchema } from '../../domain/triggers/trigger.js';
import type { Collection } from '../../ports/store.js';
import type { TriggerSink } from '../../ports/trigger-sink.js';
import { updateItem } from '../../ports/update-item.js';
import type { Core } from '../context.js';

/** A signal can ask for a debate and nothing else: it has no side, size, stop or `execute`. */
const signalSchema = z.strictObject({
  symbol: symbolSchema.optional(),
  question: triggerSchema.shape.question,
  /** The sender's own name for the signal. Sending it again starts no second debate. */
  id: z.union([z.string().min(1).max(100), z.number()]).optional(),
});

const lastSignalSchema = z.object({ key: z.string(), at: z.number() });
/** The last accepted signal, by symbol. */
export const SIGNALS: Collection<z.infer<typeof lastSignalSchema>> = {
  name: 'signal',
  format: 1,
  schema: lastSignalSchema,
};

export interface SignalEvent {
  /** Of this delivery. */
  id: string;
  source: string;
  detail: unknown;
}

/** Starts a debate on another system's signal, unless the symbol's cooldown is running. Says whether it did. */
export async function acceptSignal(core: Core, sink: TriggerSink, event: SignalEvent): Promise<boolean> {
  const { settings, store, clock } = core;
  const parsed = signalSchema.safeParse(event.detail);
  if (!parsed.success) {
    const problems = z.prettifyError(parsed.error).slice(0, 500);
    throw new InputError(`A Signal's detail takes only symbol, question and id.\n${problems}`);
  }
  const { symbol = settings.symbols[0] ?? '', question, id = event.id } = parsed.data;
  if (!settings.symbols.includes(symbol)) {
    throw new InputError(
      `A Signal names ${symbol}, which is not among the symbols. Add it to the settings and deploy.`,
    );
  }
  const key = `signal:${symbol}:${event.source.slice(0, 50)}:${id}`;
  const now = clock.now();
  const cooldownMs = settings.triggers.signal.cooldownMinutes * MINUTE_MS;
  const last = await updateItem(store, SIGNALS, symbol, { key: '', at: 0 }, (last) =>
    last.key === key || isRecent(last.at, now, cooldownMs) ? last : { key, at: now },
  );
  if (last.key !== key) return false;
  await sink.send([{ kind: 'signal', symbol, key, ...(question && { question }), execute: false }]);
  return true;
}
