import { InputError } from '../../domain/errors.js';
import { DATE_ORDERS, type DateOrder, type FileOptions } from './file-options.js';
import { parseTime, parseZone, possibleTimes } from './parse-time.js';
import type { Row } from './sheet.js';
import { quoted, RowError, type Table } from './table.js';

export const CLOSE_TIME = /^(closetime|timeclose|closedate|endtime|timeperiodend)(ms|utc)?$/;

/** Best first. CoinMarketCap's `timestamp`, for one, is the close, and its `timeOpen` the open. */
const TIME_COLUMNS = [
  /^(opentime|timeopen|opendate|opentimestamp|starttime|start|timeperiodstart|candlebegintime|开盘时间)(ms|utc)?$/,
  /^(unix|epoch)(time|timestamp)?(s|ms)?$/,
  /^(timestamp|ts|t|mts|datetime|fundingtime|calctime|publishedat|published|pubdate|时间戳)(s|ms|utc)?$/,
  /^(date|day|datum|日期)(utc)?$/,
  /^((gmt|utc|local)?time(ms|utc)?|时间)$/,
  CLOSE_TIME,
];
const CLOCK_ONLY = /^\s*\d\d?:\d\d(:\d\d(\.\d+)?)?\s*([ap]m)?\s*$|^\d{6}$/i;
const OPEN_ORDER = /^\s*(?:[a-z]+,? )?(\d\d?)[-/. ]+\d\d?[-/. ]+(\d+)/i;

export interface TimeReader {
  column: number;
  /** The first column after the time, which may take two. */
  nextColumn: number;
  textOf(row: Row): string;
  /** NaN if the row has no readable time. */
  tryRead(row: Row): number;
  read(row: Row): number;
}

function cellsReader({ sample, names }: Table, column: number): Pick<TimeReader, 'column' | 'nextColumn' | 'textOf'> {
  const [first = []] = sample;
  const isClock = (cell: string, index: number): boolean =>
    CLOCK_ONLY.test(cell) && (names.length ? /^(time|hour|时间)/.test(names[index] ?? '') : cell.includes(':'));
  const clock = first.findIndex((cell, index) => index !== column && isClock(cell, index));
  if (clock < 0 || first[column]?.includes(':') || /^\d{10,}/.test(first[column] ?? '')) {
    return { column, nextColumn: column + 1, textOf: (row) => row[column] ?? '' };
  }
  return { column, nextColumn: clock + 1, textOf: (row) => `${row[column]} ${row[clock]}` };
}

/** pandas leaves its index unnamed, and yfinance calls it `Price`. A price or a volume could pass for a time too. */
function unnamedTimeColumn({ file, names, sample: [row] }: Table): number {
  if (names.length === 0 || !row) return 0;
  const isTime = (cell: string, index: number): boolean =>
    possibleTimes(cell).length > 0 && (/[-/:年]/.test(cell) || (!names[index] && Number(cell) > 1e7));
  const column = row.findIndex(isTime);
  if (column < 0) throw new InputError(`${file} has no column of times. Name it time, date or timestamp.`);
  return column;
}

/** A second column is a way out when a spreadsheet has rounded the first. */
function timeCells(table: Table): ReturnType<typeof cellsReader> {
  const named = TIME_COLUMNS.flatMap((pattern) => table.names.flatMap((name, i) => (pattern.test(name) ? [i] : [])));
  const readers = named.map((column) => cellsReader(table, column));
  const readable = readers.find(({ textOf }) => table.sample.every((row) => possibleTimes(textOf(row)).length > 0));
  return readable ?? readers[0] ?? cellsReader(table, unnamedTimeColumn(table));
}

/** Only a date that one order cannot read settles it: the spacing of the rows would be a guess. */
function dateOrderOf(table: Table, textOf: (row: Row) => string): DateOrder {
  if (!table.sample.some((row) => OPEN_ORDER.test(textOf(row)))) return 'ymd';
  let orders: DateOrder[] = [...DATE_ORDERS];
  let doubtful: string | undefined;
  const firsts = new Set<string>();
  const lasts = new Set<string>();
  table.each((row) => {
    const text = textOf(row);
    const [, first, last] = OPEN_ORDER.exec(text) ?? [];
    if (!first || !last) return false;
    const fitting = orders.filter((order) => !Number.isNaN(parseTime(text, order)));
    if (fitting.length > 0) orders = fitting;
    if (!doubtful && possibleTimes(text).length > 1) doubtful = text;
    firsts.add(first);
    lasts.add(last);
    return orders.length === 1;
  });
  // With two-digit years, the end that changes less is the year.
  if (orders.length > 1 && firsts.size > lasts.size) orders = orders.filter((order) => order !== 'ymd');
  if (orders.length === 1 || !doubtful) return orders[0] ?? 'ymd';
  throw new InputError(
    `${table.file}: the date ${quoted(doubtful)} is ambiguous, and no other row settles the order of day and month. ` +
      `Add ${orders.map((order) => `--date-order ${order}`).join(' or ')}.`,
  );
}

function explain(text: string, order: DateOrder): string {
  if (/\de\+?\d+\s*$/i.test(text)) return 'was rounded by a spreadsheet. Use the original, or save it with all digits';
  if (possibleTimes(text).length > 0) return `does not fit the date order ${order}. Correct it, or set --date-order`;
  return 'cannot be read. Use ISO 8601, such as 2025-07-11T12:00:00Z, or Unix time';
}

export function timeReader(table: Table, { dateOrder }: FileOptions): TimeReader {
  const cells = timeCells(table);
  const { textOf, column } = cells;
  const order = dateOrder ?? dateOrderOf(table, textOf);
  const offsetMs = parseZone(/(?:UTC|GMT) ?[+-][\d:]+/i.exec(table.header[column] ?? '')?.[0] ?? '') ?? 0;
  const tryRead = (row: Row): number => parseTime(textOf(row), order, offsetMs);
  const read = (row: Row): number => {
    const time = tryRead(row);
    if (Number.isNaN(time)) throw new RowError(`the time ${quoted(textOf(row))} ${explain(textOf(row), order)}.`);
    return time;
  };
  return { ...cells, tryRead, read };
}
