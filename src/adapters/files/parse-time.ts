import { InputError } from '../../domain/errors.js';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '../../domain/time.js';
import { DATE_ORDERS, type DateOrder } from './file-options.js';
import { plainNumber } from './plain-number.js';

const MONTHS = 'january february march april may june july august september october november december'.split(' ');
const EXCEL_EPOCH = Date.UTC(1899, 11, 30);
const EARLIEST = Date.UTC(1970, 0, 1);
const LATEST = Date.UTC(2250, 0, 1);

/** Without the days that February may lack and the 31st, which `Date.parse` would roll into the next month. */
const ISO = /^\d{4}-(?!02-29|02-30|\d\d-31)\d\d-\d\d(?:[T ]\d\d:\d\d:\d\d(?:\.\d{3})?(?:Z|[+-]0\d:\d\d)?)?$/;
const PLAIN_NUMBER = /^\d+(?:[.,]\d+)?(?:e\+?\d+)?$/i;
const DAY_COUNT = /^([3-6]\d{4})(?:[.,](\d+))?$/;
const GROUPED_NUMBER = /^\d{1,3}(?:[,. '’]\d{3}){3,}(?:[.,]0+)?$/;
const COMPACT = /^((?:19|20)\d\d)(\d\d)(\d\d)(?:[ T]?(\d\d):?(\d\d):?(\d\d)?)?Z?$/;
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*[.,]? /i;
const DATE =
  /^(\d{1,4}|[a-z]{3,9})(?:st|nd|rd|th)?[-/.,年 ]+(\d{1,2}|[a-z]{3,9})(?:st|nd|rd|th)?[-/.,月 ]+(\d{1,4})日?/i;
const MONTH = /^(?:(\d{4})[-/年](\d\d?)月?|([a-z]{3,9})[- ](\d{4}))$/i;
const CLOCK =
  /^(?:T|,? |, ?| at )(\d\d?)(?:[:.](\d\d)(?:[:.](\d\d)(?:[.,](\d+))?)?)?[- ]?(?:([ap])\.?m\.?)?(?=$|[ Z+-]|UTC|GMT)/i;
const ZONE = /^ ?\(?(?:Z|UTC?|GMT)? ?(?:([+-])(\d\d?):?(\d\d)?)?(?: UTC)?\)?$/i;

/** The offset that a zone such as `Z`, `+09:00` or `UTC-5` names. Undefined for anything else. */
export function parseZone(text: string): number | undefined {
  const match = ZONE.exec(text);
  if (!match || Number(match[2]) > 14) return undefined;
  return (match[1] === '-' ? -1 : 1) * (Number(match[2] ?? 0) * HOUR_MS + Number(match[3] ?? 0) * MINUTE_MS);
}

/** Unix time in any of the four usual units, told apart by size. */
function fromNumber(value: number): number {
  if (value >= 1e17) return Math.floor(Math.round(value / 1e3) / 1e3);
  if (value >= 1e14) return Math.floor(value / 1e3);
  if (value >= 1e11) return Math.floor(value);
  return value >= 1e8 ? Math.round(value * 1e3) : Number.NaN;
}

/** A spreadsheet's count of days. Four decimals can miss the minute by some seconds. */
function fromDays(days: string, decimals = ''): number {
  const time = EXCEL_EPOCH + Math.round(Number(`${days}.${decimals}`) * 86_400) * 1000;
  const minute = Math.round(time / MINUTE_MS) * MINUTE_MS;
  return decimals.length === 4 && Math.abs(time - minute) < 5000 ? minute : time;
}

function monthNumber(text: string): number {
  const name = text.toLowerCase();
  return Number(text) || MONTHS.findIndex((month) => month.startsWith(name)) + 1;
}

function startOfDay(yearText: string, monthText: string, dayText: string): number {
  const [short, month, day] = [Number(yearText), monthNumber(monthText), Number(dayText)];
  const year = yearText.length === 2 ? short + (short < 70 ? 2000 : 1900) : short;
  const time = Date.UTC(year, month - 1, day);
  const exists = year >= 1970 && month >= 1 && month <= 12 && day >= 1 && time < Date.UTC(year, month, 1);
  return exists ? time : Number.NaN;
}

function fromDate(first: string, second: string, third: string, order: DateOrder): number {
  if (Number.isNaN(Number(first))) return startOfDay(third, first, second);
  if (first.length === 4) return startOfDay(first, second, third);
  if (Number.isNaN(Number(second))) return startOfDay(third, second, first);
  if (order === 'ymd') return startOfDay(first, second, third);
  return order === 'dmy' ? startOfDay(third, second, first) : startOfDay(third, first, second);
}

function timeOfDay(hour: string, minute = '0', second = '0', fraction = '0', half = ''): number {
  if (Number(hour) > (half ? 12 : 23) || Number(minute) > 59 || Number(second) > 59) return Number.NaN;
  const hours = half ? (Number(hour) % 12) + (half.toLowerCase() === 'p' ? 12 : 0) : Number(hour);
  const ms = Number(fraction.padEnd(3, '0').slice(0, 3));
  return hours * HOUR_MS + Number(minute) * MINUTE_MS + Number(second) * 1000 + ms;
}

function fromText(text: string, order: DateOrder, offsetMs: number): number {
  const compact = COMPACT.exec(text);
  if (compact) {
    const [, year = '', month = '', day = '', hour = '0', minute, second] = compact;
    return startOfDay(year, month, day) + timeOfDay(hour, minute, second) - offsetMs;
  }
  const days = DAY_COUNT.exec(text);
  if (days) return fromDays(days[1] ?? '', days[2]) - offsetMs;
  if (GROUPED_NUMBER.test(text)) return fromNumber(Number(text.replace(/[.,]0{1,2}$/, '').replace(/\D/g, '')));
  if (PLAIN_NUMBER.test(text)) {
    const time = fromNumber(Number(text.replace(',', '.')));
    // A spreadsheet saves 1735689600000 as 1.73569E+12, which is another time.
    return /e/i.test(text) && time % MINUTE_MS !== 0 ? Number.NaN : time;
  }
  const month = MONTH.exec(text);
  if (month) return startOfDay(month[1] ?? month[4] ?? '', month[2] ?? month[3] ?? '', '1') - offsetMs;

  const date = DATE.exec(text);
  if (!date) return Number.NaN;
  const day = fromDate(date[1] ?? '', date[2] ?? '', date[3] ?? '', order);
  const rest = text.slice(date[0].length);
  const clock = CLOCK.exec(rest);
  const zone = clock ? rest.slice(clock[0].length) : rest;
  const wallTime = clock ? day + timeOfDay(clock[1] ?? '', clock[2], clock[3], clock[4], clock[5]) : day;
  return wallTime - (zone ? (parseZone(zone) ?? Number.NaN) : offsetMs);
}

function fromWords(text: string, order: DateOrder, offsetMs: number): number {
  if (offsetMs === 0 && ISO.test(text)) {
    const lacksZone = text.length === 19 || text.length === 23;
    return Date.parse(text.replace(' ', 'T') + (lacksZone ? 'Z' : ''));
  }
  const tidy = text.normalize('NFKC').trim().replace(/\s+/g, ' ');
  return tidy.length > 60 ? Number.NaN : fromText(tidy.replace(WEEKDAY, '').replace(/^'/, ''), order, offsetMs);
}

/**
 * A time as exporters and spreadsheets write it, or NaN. `order` matters only where the text leaves it open, and
 * `offsetMs` only where it names no zone. The machine's own zone never matters.
 */
export function parseTime(text: string, order: DateOrder, offsetMs = 0): number {
  const number = plainNumber(text, '.');
  // With 12 or 14 digits it may be a date, such as 202501311200.
  const isUnix = (number > 1e9 && number < 1e10) || (number > 1e12 && number < 1e13) || number > 1e14;
  const time = isUnix ? fromNumber(number) : fromWords(text, order, offsetMs);
  return time >= EARLIEST - DAY_MS && time < LATEST ? time : Number.NaN;
}

/** The distinct times that a text could mean, whatever the date order. */
export function possibleTimes(text: string): number[] {
  return [...new Set(DATE_ORDERS.map((order) => parseTime(text, order)))].filter((time) => !Number.isNaN(time));
}

export function parseTimeOption(text: string, optionName: string): number {
  const [time, other] = possibleTimes(text);
  if (time !== undefined && other === undefined) return time;
  const problem = time === undefined ? 'is not a time' : 'could be more than one date';
  throw new InputError(`${optionName} "${text}" ${problem}. Write it as 2025-07-11 or 2025-07-11T12:00 (UTC).`);
}
