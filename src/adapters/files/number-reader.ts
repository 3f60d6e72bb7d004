import type { DecimalMark, FileOptions } from './file-options.js';
import { plainNumber } from './plain-number.js';
import type { Row } from './sheet.js';
import { quoted, RowError, type Table } from './table.js';

/** Undefined for a cell that is empty or says that it has no value. */
export type NumberReader = (row: Row, column: number) => number | undefined;

const NO_VALUE = /^(|-+|–|—|\.|null|nan|none|#?n\/?a)$/i;
const EXPONENTS: Record<string, number> = { k: 3, m: 6, b: 9, t: 12, 万: 4, 亿: 8 };
const PATTERNS: Record<DecimalMark, RegExp> = {
  point: /^([+-]?)([1-9]\d{0,2}(?:,\d{2,3})*,\d{3}|\d*)(?:\.(\d*))?(?:e([+-]?\d+))?([kmbt万亿%]?)$/i,
  comma: /^([+-]?)([1-9]\d{0,2}(?:\.\d{3})+|\d*)(?:,(\d*))?(?:e([+-]?\d+))?([kmbt万亿%]?)$/i,
};

/** Without currency signs, and without the spaces or apostrophes that group digits. */
function bare(cell: string): string {
  return cell
    .normalize('NFKC')
    .replace(/US\$|USDT?|[\p{Sc}\s'’]/gu, '')
    .replace('−', '-')
    .replace(/^\((.+)\)$/, '-$1')
    .replace(/^(\d.*)-$/, '-$1');
}

/** A suffix moves the exponent, so that `38.13K` is exactly 38130. */
function parseNumber(text: string, mark: DecimalMark, percentExponent: number): number {
  const [, sign, whole = '', fraction = '', exponent = '0', suffix = ''] = PATTERNS[mark].exec(text) ?? [];
  if (!whole && !fraction) return Number.NaN;
  const shift = suffix === '%' ? percentExponent : (EXPONENTS[suffix.toLowerCase()] ?? 0);
  return Number(`${sign}${whole.replace(/\D/g, '')}.${fraction}0e${Number(exponent) + shift}`);
}

/** The first number that only one mark can explain settles the file. `1,234` alone does not. */
function decimalMarkOf(table: Table, columns: number[]): DecimalMark {
  const { delimiter } = table.sheet;
  let mark: DecimalMark | undefined;
  let doubtful: string | undefined;
  table.each((row) => {
    for (const column of columns) {
      const cell = row[column] ?? '';
      if (!/[.,]/.test(cell)) continue;
      const byPoint = !Number.isNaN(parseNumber(bare(cell), 'point', 0));
      const byComma = !Number.isNaN(parseNumber(bare(cell), 'comma', 0));
      if (byPoint !== byComma) mark ??= byPoint ? 'point' : 'comma';
      // Where commas part the cells, a lone point is a decimal point.
      else if (byPoint && (cell.includes(',') || (delimiter !== ',' && delimiter !== null))) doubtful ??= cell;
    }
    return mark !== undefined;
  });
  if (mark || doubtful === undefined) return mark ?? 'point';
  table.each((row) => {
    if (!columns.some((column) => row[column] === doubtful)) return;
    throw new RowError(
      `${quoted(doubtful)} could be a decimal or thousands, and no other number settles it. ` +
        'Add --decimal-mark point or --decimal-mark comma.',
    );
  });
  return 'point';
}

/** `percentExponent` is -2 where the column holds fractions, so that `0.01%` reads as 0.0001. */
export function numberReader(table: Table, columns: number[], options: FileOptions, percentExponent = 0): NumberReader {
  const mark = options.decimalMark ?? decimalMarkOf(table, columns);
  const sign = mark === 'point' ? '.' : ',';
  const readDressed = (cell: string, column: number): number | undefined => {
    const text = bare(cell);
    if (NO_VALUE.test(text)) return undefined;
    const value = parseNumber(text, mark, percentExponent);
    if (Number.isFinite(value)) return value;
    const name = table.header[column]?.trim() || `column ${column + 1}`;
    throw new RowError(`${name} is ${quoted(cell)}, which is not a number with a decimal ${mark}. Correct it.`);
  };
  return (row, column) => {
    const cell = row[column];
    if (!cell) return undefined;
    const value = plainNumber(cell, sign);
    return Number.isFinite(value) ? value : readDressed(cell, column);
  };
}
