import { parseCron } from '../src/domain/triggers/cron.js';

/** Runs of values become ranges, which keeps any expression within Scheduler's 256 characters. */
function field(values: number[], count: number): string {
  if (values.length === count) return '*';
  const starts = values.filter((value) => !values.includes(value - 1));
  const ends = values.filter((value) => !values.includes(value + 1));
  return starts.map((start, index) => (start === ends[index] ? start : `${start}-${ends[index]}`)).join(',');
}

/**
 * A cron line in EventBridge Scheduler's dialect, where Sunday is 1 and an expression names days or weekdays but never
 * both. A line with both becomes two expressions; when they fire together, the second delivery is a repeat.
 */
export function schedulerExpressions(line: string): string[] {
  const { minutes, hours, days, months, weekdays } = parseCron(line);
  const expression = (day: string, weekday: string): string =>
    `cron(${field(minutes, 60)} ${field(hours, 24)} ${day} ${field(months, 12)} ${weekday} *)`;
  const byDay = days || !weekdays ? [expression(days ? field(days, 31) : '*', '?')] : [];
  const fromOne = weekdays?.map((weekday) => weekday + 1);
  return fromOne ? [...byDay, expression('?', field(fromOne, 7))] : byDay;
}
