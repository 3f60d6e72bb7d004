import { advanceWatch, NEW_WATCH, type Sighting, type Watch, watchSchema } from '../../domain/triggers/watch.js';
import type { Collection } from '../../ports/store.js';
import type { TriggerSink } from '../../ports/trigger-sink.js';
import { updateItem } from '../../ports/update-item.js';
import type { Core } from '../context.js';

export const WATCHES: Collection<Watch> = { name: 'watch', format: 1, schema: watchSchema };

/** Stores the new crossings with their triggers, sends those, and only then forgets them. Returns how many it sent. */
export async function fireCrossings(
  { settings, store, clock }: Core,
  sink: TriggerSink,
  watcher: 'prices' | 'news',
  sightings: readonly Sighting[],
): Promise<number> {
  const now = clock.now();
  const change = (next: (watch: Watch) => Watch): Promise<Watch> =>
    updateItem(store, WATCHES, watcher, NEW_WATCH, next);
  const { outbox } = await change((watch) => advanceWatch(watch, sightings, settings, now));
  if (outbox.length === 0) return 0;
  await sink.send(outbox);
  const sent = new Set(outbox.map(({ key }) => key));
  await change((watch) => ({ ...watch, outbox: watch.outbox.filter(({ key }) => !sent.has(key)) }));
  return outbox.length;
}
