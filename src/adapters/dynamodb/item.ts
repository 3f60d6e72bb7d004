import type { AttributeValue } from '@aws-sdk/client-dynamodb';
import { TribunalError } from '../../domain/errors.js';
import { DAY_MS } from '../../domain/time.js';
import type { Collection, Entry } from '../../ports/store.js';

export type Item = Record<string, AttributeValue>;

/** DynamoDB's 400 KB, less room for the keys. It is checked here because dynalite counts characters, not bytes. */
const MAX_BODY_BYTES = 400_000;

/** The value is kept as one JSON string, so that money stays exact and no nested attribute needs converting. */
export function encodeItem<T>(collection: Collection<T>, value: T, version: number): Item {
  const body = JSON.stringify(value);
  const bytes = Buffer.byteLength(body);
  if (bytes > MAX_BODY_BYTES) {
    throw new TribunalError(`A ${collection.name} item of ${bytes} bytes is over DynamoDB's limit of 400 KB.`);
  }
  const { format, keepDays } = collection;
  return {
    body: { S: body },
    format: { N: String(format) },
    version: { N: String(version) },
    ...(keepDays && { expires: { N: String(Math.round((Date.now() + keepDays * DAY_MS) / 1000)) } }),
  };
}

/** Compiling a schema repays itself only over `many` items. */
export function decodeItem<T>(collection: Collection<T>, item: Item, many = false): Entry<T> {
  const key = item.sk?.S ?? '';
  const name = `The stored ${collection.name} item "${key}"`;
  if (Number(item.format?.N) > collection.format) {
    throw new TribunalError(`${name} was written by a newer Tribunal (format ${item.format?.N}). Upgrade to read it.`);
  }
  const upgrades = collection.upgrades?.slice(Number(item.format?.N) - 1) ?? [];
  const value = upgrades.reduce((stored, upgrade) => upgrade(stored), JSON.parse(item.body?.S ?? 'null'));
  const parsed = collection.schema.safeParse(value, { jitless: !many });
  if (!parsed.success) {
    const [issue] = parsed.error.issues;
    throw new TribunalError(`${name} is damaged at "${issue?.path.join('.')}": ${issue?.message}.`, {
      cause: parsed.error,
    });
  }
  return { key, value: parsed.data, version: Number(item.version?.N) };
}
