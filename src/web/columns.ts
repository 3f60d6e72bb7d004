/**
 * A list of JSON values with each field's values side by side. Gzip sees only 32 KB at a time, which is a handful of
 * debates as plain JSON but hundreds of one field's values, so columns compress to about half the size.
 */
export interface Columns {
  /** For each value: an index into `shapes` for an object, -1 for a scalar, or -2 less the length for a list. */
  kinds: number[];
  shapes: string[][];
  scalars: unknown[];
  fields: [string, Columns][];
  items: Columns | null;
}

const SCALAR = -1;
const EMPTY_LIST = -2;

export function toColumns(values: readonly unknown[]): Columns {
  const shapes = new Map<string, { index: number; keys: string[] }>();
  const fields = new Map<string, unknown[]>();
  const scalars: unknown[] = [];
  const items: unknown[] = [];
  const kinds = values.map((value) => {
    if (typeof value !== 'object' || value === null) {
      scalars.push(value);
      return SCALAR;
    }
    if (Array.isArray(value)) {
      for (const item of value) items.push(item);
      return EMPTY_LIST - value.length;
    }
    const keys: string[] = [];
    for (const key of Object.keys(value)) {
      const field = (value as Record<string, unknown>)[key];
      if (field === undefined) continue;
      keys.push(key);
      const column = fields.get(key);
      if (column) column.push(field);
      else fields.set(key, [field]);
    }
    const name = JSON.stringify(keys);
    const shape = shapes.get(name) ?? { index: shapes.size, keys };
    shapes.set(name, shape);
    return shape.index;
  });
  return {
    kinds,
    shapes: [...shapes.values()].map(({ keys }) => keys),
    scalars,
    fields: [...fields].map(([key, column]) => [key, toColumns(column)]),
    items: items.length > 0 ? toColumns(items) : null,
  };
}

export function fromColumns({ kinds, shapes, scalars, fields, items }: Columns): unknown[] {
  const columns = new Map(fields.map(([key, column]) => [key, fromColumns(column).values()]));
  const listed = items ? fromColumns(items) : [];
  let scalar = 0;
  let item = 0;
  return kinds.map((kind) => {
    if (kind === SCALAR) return scalars[scalar++];
    if (kind >= 0) return Object.fromEntries((shapes[kind] ?? []).map((key) => [key, columns.get(key)?.next().value]));
    const start = item;
    item += EMPTY_LIST - kind;
    return listed.slice(start, item);
  });
}
