import type { AttributeValue } from '@aws-sdk/client-dynamodb';
import type { StoredItem } from '../../ports/stored-item.js';

export type Item = Record<string, AttributeValue>;

/** All but `pk`. */
export function toAttributes({ key, body, format, version, expires }: StoredItem): Item {
  return {
    sk: { S: key },
    body: { S: body },
    format: { N: String(format) },
    version: { N: String(version) },
    ...(expires !== null && { expires: { N: String(expires) } }),
  };
}

export function fromAttributes({ sk, body, format, version, expires }: Item): StoredItem {
  return {
    key: sk?.S ?? '',
    body: body?.S ?? 'null',
    format: Number(format?.N),
    version: Number(version?.N),
    expires: expires ? Number(expires.N) : null,
  };
}
