import fc from 'fast-check';
import { DateTime } from 'luxon';
import { describe, expect, it } from 'vitest';
import { scheduleSchema } from '../../src/domain/settings/schedule.js';
import { nextWindow, windowsBetween } from '../../src/domain/triggers/schedule.js';
import { nextMidnight, zoneOffsetMs } from '../../src/domain/triggers/zone.js';

const minute = (time) => new Date(time).toISOString().slice(0, 16);
const windows = (cron, timezone, from, to) =>
  windowsBetween({ cron, timezone }, Date.parse(`${from}Z`), Date.parse(`${to}Z`)).map(minute);

describe('windowsBetween', () => {
  it('puts the default windows at 00, 04, 08 and 12 UTC, after the start and up to the end', () => {
    const { cron, timezone } = scheduleSchema.parse({});
    expect(windows(cron, timezone, '2025-07-10T00:00', '2025-07-11T00:00')).toEqual([
      '2025-07-10T04:00',
      '2025-07-10T08:00',
      '2025-07-10T12:00',
      '2025-07-11T00:00',
    ]);
  });

  it('skips a time that the clocks skip', () => {
    expect(windows('30 2 * * *', 'America/Los_Angeles', '2023-03-11T00:00', '2023-03-14T00:00')).toEqual([
      '2023-03-11T10:30',
      '2023-03-13T09:30',
    ]);
  });

  it('runs once at a time that the clocks repeat', () => {
    expect(windows('30 1 * * *', 'America/Los_Angeles', '2023-11-05T00:00', '2023-11-07T00:00')).toEqual([
      '2023-11-05T08:30',
      '2023-11-06T09:30',
    ]);
  });

  it('runs on either the day or the weekday when both are given', () => {
    expect(windows('0 0 15 jun SUN', 'UTC', '2026-06-10T00:00', '2026-07-20T00:00')).toEqual([
      '2026-06-14T00:00',
      '2026-06-15T00:00',
      '2026-06-21T00:00',
      '2026-06-28T00:00',
    ]);
  });

  it.each([
    ['Europe/London', '2024-10-27'],
    ['Australia/Lord_Howe', '2024-10-05'],
    ['Australia/Lord_Howe', '2024-04-06'],
    ['America/Santiago', '2024-09-08'],
    ['America/Santiago', '2024-04-07'],
    ['America/St_Johns', '2010-11-07'],
    ['Pacific/Apia', '2011-12-30'],
  ])('agrees with reading the clock of %s around %s', (zone, date) => {
    const from = Date.parse(date) - 86_400_000;
    const to = from + 3 * 86_400_000;
    const firstSeen = new Map();
    for (let time = from + 900_000; time <= to; time += 900_000) {
      const clock = DateTime.fromMillis(time, { zone }).toFormat('yyyy-MM-dd HH:mm');
      if (/[03]0$/.test(clock) && !firstSeen.has(clock)) firstSeen.set(clock, time);
    }
    expect(windowsBetween({ cron: '*/30 * * * *', timezone: zone }, from, to)).toEqual([...firstSeen.values()]);
  });

  it('finds the next 29 February', () => {
    expect(minute(nextWindow({ cron: '0 0 29 2 *', timezone: 'UTC' }, Date.UTC(2025, 0)))).toBe('2028-02-29T00:00');
  });
});

it('gives the same offsets and midnights as luxon', () => {
  const zone = fc.constantFrom('Asia/Shanghai', 'UTC', 'Africa/Casablanca', 'Asia/Kathmandu', 'America/Sao_Paulo');
  fc.assert(
    fc.property(zone, fc.integer({ min: 0, max: 60 * 365 * 24 }), (zone, hours) => {
      const local = DateTime.fromMillis(hours * 3_600_000, { zone });
      expect(zoneOffsetMs(zone, local.toMillis()) / 60_000).toBeCloseTo(local.offset);
      expect(nextMidnight(zone, local.toMillis())).toBe(local.plus({ days: 1 }).startOf('day').toMillis());
    }),
    { seed: 1, numRuns: 300 },
  );
});

it.each([
  [{ cron: '0 0 8 * * *' }, /five fields/],
  [{ cron: '0 0 L * *' }, /five fields/],
  [{ cron: '0 25 * * *' }, /hour: 25/],
  [{ cron: '0 0 30 2 *' }, /never comes/],
  [{ timezone: 'CST' }, /IANA/],
  [{ timezone: 'Asia/Beijing' }, /IANA/],
])('refuses the schedule %j', (schedule, message) => {
  expect(scheduleSchema.safeParse(schedule).error.issues[0].message).toMatch(message);
});
