import fc from 'fast-check';
import { DateTime } from 'luxon';
import { expect, test } from 'vitest';
import { parseTime, parseTimeOption } from '../../src/adapters/files/parse-time.js';

const AFTERNOON = Date.UTC(2025, 0, 31, 15);

test.each([
  '1738335600',
  '1738335600.0',
  '1738335600000',
  '1738335600000000',
  '1738335600000000000',
  '1,738,335,600,000',
  '1.7383356e12',
  '45688.625',
  '2025-01-31T15:00',
  '2025-01-31 15:00:00+00:00',
  '2025-02-01T00:00:00+09:00',
  '2025-01-31 23:00 UTC+8',
  '2025-01-31T15:00:00.0000000Z',
  '2025.01.31 15:00',
  '2025-01-31 03-PM',
  '20250131 150000',
  '2025年1月31日 15:00',
  '２０２５/１/３１ １５:００',
  '1/31/2025 3:00:00 PM',
  '31.01.2025 15:00',
  'Jan 31, 2025 3:00 pm',
  '31-Jan-25 15:00',
  'Fri, 31 Jan 2025 10:00:00 -0500',
])('%s is 15:00 UTC on 31 January 2025', (text) => {
  expect(parseTimeOption(text, '--at')).toBe(AFTERNOON);
});

test.each([
  '',
  'yesterday',
  '2025',
  '2025-02-30',
  '2025-02-29T00:00:00Z',
  '2025-04-31',
  '2025-13-01',
  '2025-01-31 25:00',
  '2025-01-31 15:00 CST',
  '1.73834E+12',
])('"%s" is refused, with the name of the option', (text) => {
  expect(() => parseTimeOption(text, '--from')).toThrow(/--from .* is not a time/);
});

test('an option that could be two dates is refused', () => {
  expect(() => parseTimeOption('01/02/2025', '--to')).toThrow(/more than one date/);
});

test('any time that luxon writes, in any zone, is read back', () => {
  const formats = ["yyyy-MM-dd'T'HH:mm:ssZZ", 'M/d/yyyy h:mm:ss a ZZZ', 'EEE, d MMMM yyyy HH:mm:ss ZZZ', 'X', 'x'];
  const zones = ['UTC', 'UTC+5:45', 'UTC-8', 'UTC+13'];
  const cases = [fc.integer({ min: 1.3e9, max: 8e9 }), fc.constantFrom(...formats), fc.constantFrom(...zones)];
  fc.assert(
    fc.property(...cases, (seconds, format, zone) => {
      const text = DateTime.fromSeconds(seconds, { zone, locale: 'en-US' }).toFormat(format);
      expect(parseTime(text, 'mdy')).toBe(seconds * 1000);
    }),
    { seed: 1, numRuns: 300 },
  );
});
