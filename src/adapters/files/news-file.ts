import type { Headline } from '../../domain/market/history.js';
import { DAY_MS } from '../../domain/time.js';
import type { FileOptions } from './file-options.js';
import { findColumn, readTable } from './table.js';
import { timeReader } from './time-reader.js';

const TITLE = [/^(headlines?|title|标题)$/];
const SOURCE = [/^(source|sourcename|publisher|来源)$/];

export async function readNews(
  file: string,
  options: FileOptions,
): Promise<{ headlines: Headline[]; undated: number }> {
  const table = readTable(file, {
    isHeader: (names) => names.length > 1 && findColumn(names, TITLE) >= 0,
    holdsText: true,
    expected: 'a header with datetime, headline and source',
  });
  const titleColumn = findColumn(table.names, TITLE);
  const sourceColumn = findColumn(table.names, SOURCE);
  const times = timeReader(table, options);
  const headlines: Headline[] = [];
  let undated = 0;
  table.each((row) => {
    const title = row[titleColumn]?.trim();
    if (!title) return;
    const time = times.tryRead(row);
    if (Number.isNaN(time)) {
      undated++;
      return;
    }
    // News with a date alone may have broken at any hour of it.
    const isDateOnly = time % DAY_MS === 0 && !/:|\d{10}/.test(times.textOf(row));
    headlines.push({ time: isDateOnly ? time + DAY_MS : time, title, source: row[sourceColumn]?.trim() ?? '' });
  });
  // With not one readable time, the column is at fault: reading it strictly says how.
  if (headlines.length === 0) table.each((row) => times.textOf(row).trim() && times.read(row));
  return { headlines: headlines.sort((a, b) => a.time - b.time || (a.title < b.title ? -1 : 1)), undated };
}
