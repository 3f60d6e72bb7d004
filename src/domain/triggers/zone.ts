import { DAY_MS, HOUR_MS, MINUTE_MS } from '../time.js';

/** No zone has changed its clocks twice within this span, so its two ends tell whether it holds a change. */
const SPAN_MS = 4 * DAY_MS;

/** Starting `Intl` takes about 20 ms, which the default zone is spared: its clocks last changed in 1991. */
const STEADY_OFFSETS_MS = new Map([
  ['UTC', 0],
  ['Asia/Shanghai', 8 * HOUR_MS],
]);
const STEADY_SINCE = Date.UTC(1992, 0);

interface Span {
  before: number;
  changeAt: number;
  after: number;
}

const zones = new Map<string, { format: Intl.DateTimeFormat; spans: Map<number, Span> }>();

function offsetFormat(zone: string): Intl.DateTimeFormat {
  return new Intl.DateTimeFormat('en-US', { timeZone: zone, timeZoneName: 'longOffset', year: 'numeric' });
}

function askOffsetMs(format: Intl.DateTimeFormat, time: number): number {
  const [, sign, hours = 0, minutes = 0] = /([+-])(\d\d):(\d\d)/.exec(format.format(time)) ?? [];
  return (sign === '-' ? -1 : 1) * (Number(hours) * HOUR_MS + Number(minutes) * MINUTE_MS);
}

function readSpan(format: Intl.DateTimeFormat, start: number): Span {
  let low = start;
  let high = start + SPAN_MS;
  const before = askOffsetMs(format, low);
  const after = askOffsetMs(format, high);
  while (before !== after && high - low > MINUTE_MS) {
    const middle = low + Math.floor((high - low) / (2 * MINUTE_MS)) * MINUTE_MS;
    if (askOffsetMs(format, middle) === before) low = middle;
    else high = middle;
  }
  return { before, changeAt: high, after };
}

/** Abbreviations are refused because they are ambiguous: `CST` would mean Chicago, not China. */
export function isTimeZone(zone: string): boolean {
  if (STEADY_OFFSETS_MS.has(zone)) return true;
  try {
    return /\/|^utc$/i.test(zone) && Boolean(offsetFormat(zone));
  } catch {
    return false;
  }
}

/** How far the zone's clocks are ahead of UTC. Answers are remembered, so a replay can ask at every step. */
export function zoneOffsetMs(zone: string, time: number): number {
  const steady = STEADY_OFFSETS_MS.get(zone);
  if (steady !== undefined && time >= STEADY_SINCE) return steady;
  let known = zones.get(zone);
  if (!known) {
    known = { format: offsetFormat(zone), spans: new Map() };
    zones.set(zone, known);
  }
  const index = Math.floor(time / SPAN_MS);
  let span = known.spans.get(index);
  if (!span) {
    span = readSpan(known.format, index * SPAN_MS);
    known.spans.set(index, span);
  }
  return time < span.changeAt ? span.before : span.after;
}

/** The first moment at which the zone's clocks read `wallTime` (given as if UTC), or null if they skip it. */
export function fromWallTime(zone: string, wallTime: number): number | null {
  const before = zoneOffsetMs(zone, wallTime - DAY_MS);
  const after = zoneOffsetMs(zone, wallTime + DAY_MS);
  if (before === after || zoneOffsetMs(zone, wallTime - before) === before) return wallTime - before;
  return zoneOffsetMs(zone, wallTime - after) === after ? wallTime - after : null;
}

/** The zone's calendar day, counted from 1970-01-01. */
export function zoneDay(zone: string, time: number): number {
  return Math.floor((time + zoneOffsetMs(zone, time)) / DAY_MS);
}

/** When the zone's next calendar day begins. */
export function nextMidnight(zone: string, time: number): number {
  const wallTime = (zoneDay(zone, time) + 1) * DAY_MS;
  return fromWallTime(zone, wallTime) ?? wallTime - zoneOffsetMs(zone, time);
}
