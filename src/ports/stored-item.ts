import { TribunalError } from '../domain/errors.js';
import { DAY_MS } from '../domain/time.js';
import type { Collection, Entry } from './store.js';

/** An item as every table keeps it. */
export interface StoredItem {
  key: string;
  /** One JSON string, so that money stays exact and no nested value needs converting. */
  body: string;
  format: number;
  version: number;
  /** When it may be deleted, in seconds since 1970. */
  expires: number | null;
}

/** DynamoDB's 400 KB, less room for the keys. It holds locally too, so that what works there works when deployed. */
const MAX_BODY_BYTES = 400_000;

export function encodeItem<T>(collection: Collection<T>, { key, value, version }: Entry<T>, now: number): StoredItem {
  const { name, format, keepDays } = collection;
  const body = JSON.stringify(value);
  const bytes = Buffer.byteLength(body);
  if (bytes > MAX_BODY_BYTES) throw new TribunalError(`A ${name} item of ${bytes} bytes is over the limit of 400 KB.`);
  return { key, body, format, version, expires: keepDays ? Math.round((now + keepDays * DAY_MS) / 1000) : null };
}

function upgraded({ format: newest, upgrades = [] }: Collection<unknown>, { body, format }: StoredItem): unknown {
  let value: unknown = JSON.parse(body);
  for (let from = format; from !== newest; from++) {
    const upgrade = upgrades[from - 1];
    if (!upgrade) throw new Error(`format ${from} has no upgrade`);
    value = upgrade(value);
  }
  return value;
}

/** An older item is upgraded as it is read, and stays as it was until it is next written. */
export function decodeItem<T>(collection: Collection<T>, item: StoredItem, many = false): Entry<T> {
  const { key, format, version } = item;
  const name = `The stored ${collection.name} item "${key}"`;
  if (format > collection.format)
    throw new TribunalError(`${name} was written by a newer Tribunal (format ${format}). Upgrade to read it.`);
  let value: unknown;
  try {
    value = upgraded(collection, item);
  } catch (cause) {
    throw new TribunalError(`${name} is damaged: ${(cause as Error).message}.`, { cause });
  }
  // Compiling a schema repays itself only over many items.
  const { data, error } = collection.schema.safeParse(value, { jitless: !many });
  if (!error) return { key, value: data, version };
  const [issue] = error.issues;
  throw new TribunalError(`${name} is damaged at "${issue?.path.join('.')}": ${issue?.message}.`, { cause: error });
}
