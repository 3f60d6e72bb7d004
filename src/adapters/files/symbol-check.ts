import type { Row } from './sheet.js';
import { findColumn, quoted, RowError, type Table } from './table.js';

function letters(cell: string): string {
  return cell.replace(/[^\p{L}\d]/gu, '').toUpperCase();
}

/** Refuses a row that names another market than the first, which would otherwise pass for more of the same. */
export function symbolCheck({ names, sample }: Table): (row: Row) => void {
  const column = findColumn(names, [/^(symbol|ticker|pair|asset|instid|instrumentname)$/]);
  const symbol = sample[0]?.[column];
  if (!symbol) return () => {};
  return (row) => {
    const cell = row[column];
    if (cell && cell !== symbol && letters(cell) !== letters(symbol)) {
      throw new RowError(`the symbol changes from ${quoted(symbol)} to ${quoted(cell)}. Save one a file.`);
    }
  };
}
