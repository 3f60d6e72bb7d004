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

const DELIMITERS = ['\t', ';', '|', ','];
const BATCH_CHARACTERS = 64 * 1024;
const BATCH_ROWS = 1000;
const MAX_WRAPPERS = 3;

function* csvBatches(file: string, text: string, delimiter: string, strict: boolean): Generator<Row[]> {
  // Splitting on \n alone also reads files that mix line endings: the stray \r is white space in the last cell.
  const newline = text.includes('\n') ? '\n' : '\r';
  for (let start = 0, line = 1; start < text.length; ) {
    const isLast = start + BATCH_CHARACTERS >= text.length;
    const batch = text.slice(start, start + BATCH_CHARACTERS);
    const parser = new Papa.Parser({ delimiter, newline });
    const { data, errors, meta } = parser.parse(batch, 0, !isLast) as Papa.ParseResult<Row>;
    const badRow = errors.find((error) => (error.row ?? 0) < data.length)?.row ?? (data.length ? undefined : 0);
    if (strict && badRow !== undefined) {
      throw new InputError(`${file}, line ${line + badRow}: a quote is left open, or the line is too long for a row.`);
    }
    yield data;
    start = isLast ? text.length : start + meta.cursor;
    line += data.length;
  }
}

function csvSheet(file: string, text: string, delimiter: string): Sheet {
  const [head = []] = csvBatches(file, text, delimiter, false);
  return {
    delimiter,
    head,
    place: (index) => `line ${index + 1}`,
    batches: () => csvBatches(file, text, delimiter, true),
  };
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
  const start = text.slice(0, BATCH_CHARACTERS);
  if (/^\s*(\{|\[\s*[[{\]\d])/.test(start)) yield jsonSheet(file, text);
  else for (const delimiter of DELIMITERS) if (start.includes(delimiter)) yield csvSheet(file, text, delimiter);
}
