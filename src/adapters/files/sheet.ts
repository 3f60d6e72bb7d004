import Papa from 'papaparse';
import { InputError, messageOf } from '../../domain/errors.js';

export type Row = string[];

/** One way to see a file as rows of cells. Rows come in batches, so that a large file is never split all at once. */
export interface Sheet {
  /** Null for JSON. */
  delimiter: string | null;
  /** The first batch. */
  head: Row[];
  /** A row's place as a message gives it, from its index in the sheet. */
  place(index: number): string;
  batches(): Iterable<Row[]>;
}

interface Batch {
  rows: Row[];
  /** Where the next begins. */
  end: number;
  badRow: number | undefined;
}

const DELIMITERS = ['\t', ';', '|', ','];
/** Also the longest row. */
const HEAD_CHARACTERS = 64 * 1024;
/** Small, so that its cells are gone before the garbage collector would copy them. */
const BATCH_CHARACTERS = 8 * 1024;
const BATCH_ROWS = 1000;
const MAX_WRAPPERS = 3;

function csvSheet(file: string, text: string, delimiter: string): Sheet {
  // Splitting on \n alone also reads files that mix line endings: the stray \r is white space in the last cell.
  const parser = new Papa.Parser({ delimiter, newline: text.includes('\n') ? '\n' : '\r', fastMode: false });
  const batchAt = (start: number, length: number): Batch => {
    const isLast = start + length >= text.length;
    const { data, errors, meta } = parser.parse(text.slice(start, start + length), 0, !isLast) as Papa.ParseResult<Row>;
    if (data.length === 0 && length < HEAD_CHARACTERS) return batchAt(start, HEAD_CHARACTERS);
    const badRow = errors.find((error) => (error.row ?? 0) < data.length)?.row ?? (data.length ? undefined : 0);
    return { rows: data, end: isLast ? text.length : start + meta.cursor, badRow };
  };
  const head = batchAt(0, HEAD_CHARACTERS);
  function* batches(): Generator<Row[]> {
    for (let batch = head, line = 1; ; batch = batchAt(batch.end, BATCH_CHARACTERS)) {
      if (batch.badRow !== undefined) {
        throw new InputError(
          `${file}, line ${line + batch.badRow}: a quote is left open, or the line is too long for a row.`,
        );
      }
      yield batch.rows;
      if (batch.end === text.length) return;
      line += batch.rows.length;
    }
  }
  return { delimiter, head: head.rows, place: (index) => `line ${index + 1}`, batches };
}

/** Exchanges wrap their list of candles in an object or two. */
function listIn(value: unknown, depth: number): unknown[] | undefined {
  if (Array.isArray(value)) return typeof value[0] === 'object' ? value : undefined;
  if (typeof value !== 'object' || value === null || depth > MAX_WRAPPERS) return undefined;
  for (const inner of Object.values(value)) {
    const list = listIn(inner, depth + 1);
    if (list) return list;
  }
  return undefined;
}

function parseJson(file: string, text: string): unknown {
  try {
    if (!/\.(jsonl|ndjson)(\.gz)?$/i.test(file)) return JSON.parse(text);
    return text.split('\n').flatMap((line) => (line.trim() ? [JSON.parse(line)] : []));
  } catch (cause) {
    throw new InputError(`${file} is not valid JSON: ${messageOf(cause)}`, { cause });
  }
}

function jsonSheet(file: string, text: string): Sheet {
  const items = listIn(parseJson(file, text), 0) ?? [];
  const keys = Array.isArray(items[0]) ? [] : Object.keys(items[0] ?? {});
  const cellOf = (value: unknown): string => (typeof value === 'object' ? '' : String(value ?? ''));
  const rowOf = (item: unknown): Row =>
    (Array.isArray(item) ? item : keys.map((key) => (item as Record<string, unknown> | null)?.[key])).map(cellOf);
  function* batches(): Generator<Row[]> {
    for (let start = 0; start < items.length; start += BATCH_ROWS) {
      const rows = items.slice(start, start + BATCH_ROWS).map(rowOf);
      yield start === 0 ? [keys, ...rows] : rows;
    }
  }
  const [head = []] = batches();
  return { delimiter: null, head, place: (index) => `item ${index}`, batches };
}

/** The ways a text could be split into cells. Commas come last, because other files hold them inside numbers. */
export function* sheetsOf(file: string, text: string): Generator<Sheet> {
  const start = text.slice(0, HEAD_CHARACTERS);
  if (/^\s*(\{|\[\s*[[{\]\d])/.test(start)) yield jsonSheet(file, text);
  else for (const delimiter of DELIMITERS) if (start.includes(delimiter)) yield csvSheet(file, text, delimiter);
}
