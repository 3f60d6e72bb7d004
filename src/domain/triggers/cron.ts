import { CronPattern } from 'croner';
import { InputError, messageOf } from '../errors.js';

/** A cron line as the values that each field matches. */
export interface Cron {
  minutes: number[];
  hours: number[];
  /** Null for `*`. When days and weekdays are both given, either is enough, as in every cron. */
  days: number[] | null;
  months: number[];
  /** Sunday is 0. */
  weekdays: number[] | null;
}

const NAMES = /jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|sun|mon|tue|wed|thu|fri|sat/gi;
const LONGEST_MONTHS = [31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];

function valuesOf(flags: number[], first: number): number[] {
  return flags.flatMap((flag, index) => (flag ? [first + index] : []));
}

function readPattern(line: string): CronPattern {
  if (!/^\s*([\d*?,/-]+\s+){4}[\d*?,/-]+\s*$/.test(line.replace(NAMES, '1'))) {
    throw new InputError(
      'must be five fields (minute, hour, day, month, weekday) of numbers, names, lists, ranges and steps, such as "0 */8 * * *"',
    );
  }
  try {
    return new CronPattern(line.trim(), undefined, { sloppyRanges: true });
  } catch (error) {
    throw new InputError(`is not a cron line: ${messageOf(error).replace('CronPattern: ', '')}`, { cause: error });
  }
}

export function parseCron(line: string): Cron {
  const pattern = readPattern(line);
  const cron = {
    minutes: valuesOf(pattern.minute, 0),
    hours: valuesOf(pattern.hour, 0),
    days: pattern.starDOM ? null : valuesOf(pattern.day, 1),
    months: valuesOf(pattern.month, 1),
    weekdays: pattern.starDOW ? null : valuesOf(pattern.dayOfWeek, 0),
  };
  const firstDay = cron.weekdays ? 1 : (cron.days?.[0] ?? 1);
  if (cron.months.every((month) => (LONGEST_MONTHS[month - 1] ?? 0) < firstDay)) {
    throw new InputError('names a date that never comes');
  }
  return cron;
}
