import { InputError } from '../../domain/errors.js';
import { HOUR_MS } from '../../domain/time.js';
import { DATE_ORDERS, type DateOrder, type FileOptions } from './file-options.js';
import { parseTime, parseZone, possibleTimes } from './parse-time.js';
import type { Row } from './sheet.js';
import { bareTimeColumn, quoted, RowError, type Table } from './table.js';

export const CLOSE_TIME =
  /^(closetime|timeclose|closedate|endtime|timeperiodend|klineclosetime|收[盘盤][时時][间間])(ms|utc)?$/;

/** Best first. CoinMarketCap's `timestamp`, for one, is the close, and its `timeOpen` the open. */
const TIME_COLUMNS = [
  /^((kline)?opentime|timeopen|opendate|opentimestamp|starttime|start(at)?|timeperiodstart|candlebegintime|[开開][盘盤][时時][间間])(ms|utc)?$/,
  /^(unix|epoch)(time|timestamp)?(s|ms)?$/,
  /^(timestamp|ts|t|mts|datetime|fundingtime|calctime|publishedat|published|pubdate|时间戳)(s|ms|utc)?$/,
  /^(date|day|datum|fecha|data|дата|tarih|日付け?|날짜|日期)(utc)?$/,
  /^((gmt|utc|local)?time(ms|utc)?|(北京)?[时時][间間])$/,
  CLOSE_TIME,
];
const CLOCK_ONLY = /^\s*\d\d?:\d\d(:\d\d(\.\d+)?)?\s*([ap]m)?\s*$|^\d{6}$/i;
const OFFSET = /(?:UTC|GMT) ?[+-] ?[\d:]+/i;
/** Most of these change with the season, and some mean several zones. */
const NAMED_ZONE =
  /\b([ECMP][SD]?T|[CEW]ES?T|[BIJK]ST|AE[SD]T|HKT|SGT|MSK)\b|\b(Africa|America|Asia|Australia|Europe)\//i;
/** A spreadsheet keeps six digits of a Unix time in milliseconds. */
const ROUNDED_MS = 1e7;
const ROUNDED = 'was rounded by a spreadsheet. Use the original, or save it with all digits';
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
    CLOCK_ONLY.test(cell) && (names.length ? /^(time|hour|[时時][间間])/.test(names[index] ?? '') : cell.includes(':'));
  const clock = first.findIndex((cell, index) => index !== column && isClock(cell, index));
  if (clock < 0 || first[column]?.includes(':') || /^\d{10,}/.test(first[column] ?? '')) {
    return { column, nextColumn: column + 1, textOf: (row) => row[column] ?? '' };
  }
  return { column, nextColumn: clock + 1, textOf: (row) => `${row[column]} ${row[clock]}` };
}

/** pandas leaves its index unnamed, yfinance calls it `Price`, and HTX `id`. A price or a volume could pass for a time too. */
function unnamedTimeColumn({ file, names, sample: [row] }: Table): number {
  if (!row) return 0;
  if (names.length === 0) return Math.max(0, bareTimeColumn(row));
  const isTime = (cell: string, index: number): boolean =>
    possibleTimes(cell).length > 0 &&
    (/[-/:年]/.test(cell) || (/^(id)?$/.test(names[index] ?? '') && Number(cell) > 1e7));
  const column = row.findIndex(isTime);
  if (column < 0) throw new InputError(`${file} has no column of times. Name it time, date or timestamp.`);
  return column;
}

/** One stamp may be a round number by chance, but no run of real ones is. */
function isRounded({ sample }: Table, textOf: (row: Row) => string): boolean {
  return (
    sample.length > 2 &&
    sample.every((row) => parseTime(textOf(row), 'ymd') % ROUNDED_MS === 0 && !/[-/:]/.test(textOf(row)))
  );
}

/** The offset that the header gives to times that state none, or NaN if it names a zone in words. */
function headerOffset(heading: string): number {
  const offset = OFFSET.exec(heading)?.[0];
  if (offset) return parseZone(offset.replaceAll(' ', '')) ?? Number.NaN;
  if (/北京|beijing/i.test(heading)) return 8 * HOUR_MS;
  return NAMED_ZONE.test(heading.replaceAll('_', ' ')) ? Number.NaN : 0;
}

/** A second column is a way out when a spreadsheet has rounded the first. */
function timeCells(table: Table): ReturnType<typeof cellsReader> {
  const named = TIME_COLUMNS.flatMap((pattern) => table.names.flatMap((name, i) => (pattern.test(name) ? [i] : [])));
  const readers = named.map((column) => cellsReader(table, column));
  const readable = readers.find(
    ({ textOf }) => !isRounded(table, textOf) && table.sample.every((row) => possibleTimes(textOf(row)).length > 0),
  );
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
  if (!Number.isNaN(parseTime(text, order))) {
    return 'is in a zone that the header only names. Put its offset there, as in "Time (UTC-5)", or save the times in UTC';
  }
  if (/\de\+?\d+\s*$/i.test(text)) return ROUNDED;
  if (possibleTimes(text).length > 0) return `does not fit the date order ${order}. Correct it, or set --date-order`;
  return 'cannot be read. Use ISO 8601, such as 2025-07-11T12:00:00Z, or Unix time';
}

export function timeReader(table: Table, { dateOrder }: FileOptions): TimeReader {
  const cells = timeCells(table);
  const { textOf, column, nextColumn } = cells;
  if (isRounded(table, textOf)) {
    throw new InputError(`${table.file}: the time ${quoted(textOf(table.sample[0] ?? []))} ${ROUNDED}.`);
  }
  const order = dateOrder ?? dateOrderOf(table, textOf);
  const offsetMs = headerOffset(
    [column, nextColumn - 1]
      .map((index) => table.header[index])
      .join()
      .normalize('NFKC'),
  );
  const tryRead = (row: Row): number => parseTime(textOf(row), order, offsetMs);
  const read = (row: Row): number => {
    const time = tryRead(row);
    if (Number.isNaN(time)) throw new RowError(`the time ${quoted(textOf(row))} ${explain(textOf(row), order)}.`);
    return time;
  };
  return { ...cells, tryRead, read };
}
