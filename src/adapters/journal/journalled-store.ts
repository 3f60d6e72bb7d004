import { join } from 'node:path';
import type { Prediction } from '../../domain/records/prediction.js';
import type { Tca } from '../../domain/records/tca.js';
import { PREDICTIONS, TCA } from '../../ports/collections.js';
import { ABSENT, type Collection, type Store } from '../../ports/store.js';
import { storeWith } from '../../ports/store-with.js';
import { appendLine, upsertLine } from './journal-file.js';
import { PREDICTIONS_FILE, predictionLine, TCA_FILE, tcaLine } from './lines.js';

/**
 * Keeps predictions.jsonl and tca_log.jsonl in step with the table: one line a record, with its latest state.
 * `withRoom` repeats a write that found the disk full, once it has made room.
 */
export function journalled(
  store: Store,
  dataDir: string,
  account: string,
  withRoom: (write: () => void) => Promise<void> = async (write) => write(),
): Store {
  const isJournalled = ({ name }: Collection<unknown>): boolean => name === PREDICTIONS.name || name === TCA.name;
  const mirror = ({ name }: Collection<unknown>, value: unknown, write: typeof appendLine): Promise<void> =>
    withRoom(() =>
      name === TCA.name
        ? write(join(dataDir, TCA_FILE), tcaLine(account, value as Tca))
        : write(join(dataDir, PREDICTIONS_FILE), predictionLine(account, value as Prediction)),
    );

  return storeWith(store, {
    async put(collection, key, value, version) {
      const written = await store.put(collection, key, value, version);
      if (!isJournalled(collection)) return written;
      // A refused write is a repeated step, whose first run may have died between the table and the file.
      const current = written ? value : (await store.get(collection, key))?.value;
      if (current) await mirror(collection, current, written && version === ABSENT ? appendLine : upsertLine);
      return written;
    },
    async set(collection, key, value) {
      await store.set(collection, key, value);
      if (isJournalled(collection)) await mirror(collection, value, upsertLine);
    },
  });
}
