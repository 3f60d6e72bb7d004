import { InputError } from '../../domain/errors.js';
import { possibleTimes } from './parse-time.js';
import { readText } from './read-text.js';
import { type Row, type Sheet, sheetsOf } from './sheet.js';

const MAX_PREAMBLE_ROWS = 50;
const MAX_HEADER_ROWS = 6;
const SAMPLE_ROWS = 100;
const LABEL = /^\s*(#|((grand |sub)?totals?|sum|average|合计|总计)\s*:?\s*$)/i;

export interface Shape {
  /** Whether these names, as `columnName` gives them, are the header. */
  isHeader(names: string[]): boolean;
  /** The fewest cells in a row of a file with no header, if it may have none. */
  bareWidth?: number;
  /** Otherwise rows of words under the header, such as units or tickers, are part of it. */
  holdsText?: boolean;
  /** What the file should hold, for the message when it does not. */
  expected: string;
}

/** A problem in one row. The table adds the file and the line. */
export class RowError extends InputError {}

/** The file is not the kind of table that was expected at all. */
export class ShapeError extends InputError {}

/** `Volume (BTC)`, `<CLOSE>` and `open_time` become `volume`, `close` and `opentime`. */
function columnName(cell: string): string {
  return cell
    .normalize('NFKC')
    .toLowerCase()
    .replace(/(?<=\S\s?)[([][^()[\]]{0,30}[)\]]|[^\p{L}\d]/gu, '');
}

/** The first column that fits the first pattern that any column fits, or -1. */
export function findColumn(names: string[], patterns: readonly RegExp[]): number {
  return patterns.map((pattern) => names.findIndex((name) => pattern.test(name))).find((index) => index >= 0) ?? -1;
}

export function quoted(cell: string | undefined): string {
  const text = (cell ?? '').trim();
  return `"${text.length > 40 ? `${text.slice(0, 40)}…` : text}"`;
}

function isFilled(cell: string): boolean {
  return cell.trim() !== '';
}

function hasValue(row: Row): boolean {
  return row.some((cell) => /^\P{L}*\d\P{L}*$/u.test(cell.slice(0, 60)) || possibleTimes(cell).length > 0);
}

/** pandas heads the columns that have no names 0, 1, 2… */
function isNumbering(row: Row): boolean {
  return row.filter(isFilled).every((cell, index) => Number(cell) === index);
}

/** With no header, the time comes first, or after a row number. Otherwise -1. */
export function bareTimeColumn(row: Row): number {
  const column = /^[01]$/.test(row[0] ?? '') ? 1 : 0;
  return possibleTimes(row[column] ?? '').length > 0 ? column : -1;
}

/** A file's data rows: no titles, notes, empty rows, totals or repeats of the header. */
export class Table {
  /** Empty when the file has no header. */
  readonly names: string[];
  readonly sample: Row[];

  constructor(
    readonly file: string,
    readonly sheet: Sheet,
    readonly header: Row,
    private readonly firstRow: number,
  ) {
    this.names = header.map(columnName);
    this.sample = sheet.head
      .slice(firstRow, firstRow + SAMPLE_ROWS)
      .filter((row) => this.isData(row) && /\d/.test(row.join()));
  }

  private isData(row: Row): boolean {
    const code = row.length > 1 && row[0] && row[1] ? row[0].charCodeAt(0) : 0;
    return (code >= 48 && code <= 57) || this.isUnusualData(row);
  }

  private isUnusualData(row: Row): boolean {
    const [first, second] = row.filter(isFilled);
    if (first === undefined || LABEL.test(first)) return false;
    if (second === undefined) return /\d/.test(first) && !/\p{L}{3}/u.test(first);
    return columnName(second) !== columnName(this.header.filter(isFilled)[1] ?? '') || /^[^\p{L}]*$/u.test(second);
  }

  /** Visits each data row, until `visit` returns true. */
  each(visit: (row: Row) => unknown): void {
    const width = this.header.length || Number.POSITIVE_INFINITY;
    let index = -1;
    const isLast = (row: Row): boolean => {
      if (++index < this.firstRow || !this.isData(row)) return false;
      if (row.length > width && row.slice(width).some(isFilled)) {
        throw new RowError(`it has ${row.length} cells, the header ${width}. Quote cells that hold the separator.`);
      }
      return visit(row) === true;
    };
    try {
      for (const batch of this.sheet.batches()) if (batch.some(isLast)) return;
    } catch (error) {
      if (!(error instanceof RowError)) throw error;
      throw new InputError(`${this.file}, ${this.sheet.place(index)}: ${error.message}`);
    }
  }
}

export function readTable(file: string, { isHeader, bareWidth, holdsText, expected }: Shape): Table {
  const text = readText(file);
  const sheets: Sheet[] = [];
  for (const sheet of sheetsOf(file, text)) {
    const index = sheet.head.slice(0, MAX_PREAMBLE_ROWS).findIndex((row) => isHeader(row.map(columnName)));
    if (index >= 0) {
      const subheaders = holdsText ? 0 : sheet.head.slice(index + 1, index + MAX_HEADER_ROWS + 1).findIndex(hasValue);
      return new Table(file, sheet, sheet.head[index] ?? [], index + 1 + Math.max(0, subheaders));
    }
    sheets.push(sheet);
  }
  const isWide = (row: Row): boolean => row.filter(isFilled).length >= (bareWidth ?? Number.POSITIVE_INFINITY);
  for (const sheet of sheets) {
    // The first wide row must be data: a header with unknown names says nothing about the order of the columns.
    const index = sheet.head.findIndex((row) => isWide(row) && !isNumbering(row));
    if (bareTimeColumn(sheet.head[index] ?? []) >= 0) return new Table(file, sheet, [], index);
  }
  const start = /\S.{0,80}/.exec(text)?.[0];
  throw new ShapeError(`${file} ${start ? `starts with ${quoted(start)}` : 'is empty'}. It should hold ${expected}.`);
}
