import { paint, plain } from './output.js';

/** Lines of aligned columns under a dim header: the first column to the left, the others to the right. */
export function tableLines(columns: readonly string[], rows: readonly (readonly string[])[]): string[] {
  const cells = [columns, ...rows].map((row) => row.map(plain));
  const widths = columns.map((_, index) => Math.max(...cells.map((row) => row[index]?.length ?? 0)));
  return cells.map((row, line) => {
    const padded = row.map((cell, index) =>
      index === 0 ? cell.padEnd(widths[0] ?? 0) : cell.padStart(widths[index] ?? 0),
    );
    const text = padded.join('  ').trimEnd();
    return line === 0 ? paint('dim', text) : text;
  });
}
