import { DAY_MS, HOUR_MS, MINUTE_MS } from '../time.js';
import { type Cron, parseCron } from './cron.js';
import { fromWallTime, zoneDay } from './zone.js';

export interface Schedule {
  cron: string;
  timezone: string;
}

function runsOn({ days, months, weekdays }: Cron, date: Date): boolean {
  if (!months.includes(date.getUTCMonth() + 1)) return false;
  if (!days && !weekdays) return true;
  return Boolean(days?.includes(date.getUTCDate()) || weekdays?.includes(date.getUTCDay()));
}

/**
 * The schedule's windows after `from` and by `to`, oldest first. Clock changes are treated as EventBridge Scheduler
 * treats them: a time that the clocks skip is no window, and one that they repeat is a window once.
 */
export function windowsBetween({ cron: line, timezone }: Schedule, from: number, to: number): number[] {
  const cron = parseCron(line);
  const timesOfDay = cron.hours.flatMap((hour) => cron.minutes.map((minute) => hour * HOUR_MS + minute * MINUTE_MS));
  const windows: number[] = [];
  // Clocks that go back over midnight return to a day that has already ended, hence the day more.
  const lastDay = zoneDay(timezone, to) + 1;
  for (let day = zoneDay(timezone, from); day <= lastDay; day++) {
    if (!runsOn(cron, new Date(day * DAY_MS))) continue;
    for (const timeOfDay of timesOfDay) {
      const time = fromWallTime(timezone, day * DAY_MS + timeOfDay);
      if (time !== null && time > from && time <= to) windows.push(time);
    }
  }
  return windows;
}

/** The first window after `time`. The rarest schedule, 29 February, comes within eight years. */
export function nextWindow(schedule: Schedule, time: number): number | undefined {
  for (const days of [1, 32, 8 * 366]) {
    const [window] = windowsBetween(schedule, time, time + days * DAY_MS);
    if (window !== undefined) return window;
  }
  return undefined;
}
