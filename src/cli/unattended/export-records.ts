import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { writeWhole } from '../../adapters/files/write-whole.js';
import { PREDICTIONS_FILE, predictionLine, TCA_FILE, tcaLine } from '../../adapters/journal/lines.js';
import { InputError, messageOf } from '../../domain/errors.js';
import { isoTime } from '../../domain/time.js';
import { isDataFolder } from '../../local/data-folder.js';
import { DECISIONS, PREDICTIONS, TCA, TRADES } from '../../ports/collections.js';
import type { Collection, Store } from '../../ports/store.js';
import type { Core } from '../../steps/context.js';
import { decisionJson } from '../decide/decision-json.js';

const PAGE = 500;

type Source = Pick<Core, 'store' | 'accountKey'>;

export interface Exported {
  folder: string;
  /** Lines written, by file name. */
  files: Record<string, number>;
}

async function* everyItem<T>(store: Store, collection: Collection<T>): AsyncGenerator<T> {
  for (let from: string | undefined, more = true; more; ) {
    const page = await store.list(collection, { from, limit: PAGE });
    for (const { key, value } of page) if (key !== from) yield value;
    from = page.at(-1)?.key;
    more = page.length === PAGE;
  }
}

async function writeLines<T>(file: string, items: AsyncIterable<T>, lineOf: (item: T) => string): Promise<number> {
  let count = 0;
  async function* lines(): AsyncGenerator<string> {
    for await (const item of items) {
      count++;
      yield `${lineOf(item)}\n`;
    }
  }
  await writeWhole(file, lines());
  return count;
}

export function exportFolder(dataDir: string, { accountKey }: Source): string {
  return join(dataDir, 'export', accountKey.replaceAll('#', '-'));
}

/** Writes one account's records, a page at a time. */
export async function exportRecords(source: Source, folder: string): Promise<Exported> {
  const { store, accountKey } = source;
  if (isDataFolder(folder)) {
    throw new InputError(`${folder} is a data folder, whose own logs would be overwritten. Choose another --out.`);
  }
  await mkdir(folder, { recursive: true, mode: 0o700 }).catch((error: unknown) => {
    throw new InputError(`Cannot write to ${folder} (${messageOf(error)}). Choose another --out.`, { cause: error });
  });
  const files: Exported['files'] = {};
  const write = async <T>(name: string, collection: Collection<T>, lineOf: (item: T) => string): Promise<void> => {
    files[name] = await writeLines(join(folder, name), everyItem(store, collection), lineOf);
  };
  await write(PREDICTIONS_FILE, PREDICTIONS, (prediction) => predictionLine(accountKey, prediction));
  await write(TCA_FILE, TCA, (tca) => tcaLine(accountKey, tca));
  await write('decisions.jsonl', DECISIONS, (decision) => JSON.stringify(decisionJson(decision, source)));
  await write('trades.jsonl', TRADES, (trade) =>
    JSON.stringify({
      ...trade,
      account: accountKey,
      entryTime: isoTime(trade.entryTime),
      exitTime: isoTime(trade.exitTime),
      stops: trade.stops.map(({ time, price }) => ({ time: isoTime(time), price })),
    }),
  );
  return { folder, files };
}

export function exportedText({ folder, files }: Exported): string {
  return Object.entries(files)
    .map(([name, lines]) => `${join(folder, name)}: ${lines} ${lines === 1 ? 'line' : 'lines'}`)
    .join('\n');
}
