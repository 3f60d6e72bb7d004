import * as z from 'zod';
import { addUsage, type CallRecord, NO_USAGE, type Usage, usageOf, usageSchema } from '../../domain/debate/usage.js';
import { clipBytes } from '../../domain/models/text-size.js';
import { decisionKey } from '../../domain/records/decision.js';
import { CALLS } from '../../ports/collections.js';
import { type Collection, type Store, withPrefix } from '../../ports/store.js';
import { sharedItems } from './shared-items.js';

/** One decision's calls by id, so that a write that is repeated counts once and the total takes one small read. */
const USAGE: Collection<Record<string, Usage>> = {
  name: 'usage',
  format: 1,
  schema: z.record(z.string(), usageSchema),
  keepDays: 30,
};

/** Four messages and a reply of this size fit DynamoDB's 400 KB, even with every character escaped once. */
const MAX_TEXT_BYTES = 36_000;

export async function readUsage(store: Store, decisionId: string): Promise<Usage> {
  const entry = await store.get(USAGE, decisionKey(decisionId));
  return entry ? Object.values(entry.value).reduce(addUsage, NO_USAGE) : NO_USAGE;
}

/** Every prompt and reply of a decision. */
export async function readCalls(store: Store, decisionId: string): Promise<CallRecord[]> {
  return (await store.list(CALLS, withPrefix(`${decisionKey(decisionId)}#`))).map(({ value }) => value);
}

function storable(text: string): string {
  // A control character would take six bytes as JSON.
  return clipBytes(text.replace(/(?![\n\t])\p{Cc}/gu, ' '), MAX_TEXT_BYTES);
}

/** Keeps each call for audit and adds it to its decision's usage. Ids from `callId` must sort in time order. */
export function callRecorder(store: Store, callId: () => string): (call: CallRecord) => Promise<void> {
  const usage = sharedItems(store, USAGE, {});
  return async (call) => {
    const key = decisionKey(call.decisionId);
    const id = callId();
    const messages = call.messages.map(({ role, content }) => ({ role, content: storable(content) }));
    await Promise.all([
      store.set(CALLS, `${key}#${id}`, { ...call, messages, reply: storable(call.reply) }),
      usage(key).update((calls) => ({ ...calls, [id]: usageOf(call) })),
    ]);
  };
}
