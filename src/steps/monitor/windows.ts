import * as z from 'zod';
import { isAhead, isoTime, MINUTE_MS } from '../../domain/time.js';
import { windowsBetween } from '../../domain/triggers/schedule.js';
import { windowTriggers } from '../../domain/triggers/stagger.js';
import type { Collection } from '../../ports/store.js';
import type { TriggerSink } from '../../ports/trigger-sink.js';
import { lineUpWindow } from '../basket/line-up-window.js';
import type { Core, With } from '../context.js';

/** The windows whose runs have all been handed over, by ISO time. */
export const WINDOWS: Collection<true> = { name: 'window', format: 1, schema: z.literal(true), keepDays: 30 };

const auditSchema = z.object({ schedule: z.string(), since: z.number() });
/** Windows of `schedule` after `since` are expected, and have not been accounted for yet. */
export const WINDOW_AUDIT: Collection<z.infer<typeof auditSchema>> = {
  name: 'window-audit',
  format: 1,
  schema: auditSchema,
};
const AUDIT_KEY = 'state';

/** Lets a window that was started at the last allowed moment be marked before it is looked for. */
const MARKING_MS = 2 * MINUTE_MS;

function catchUpMs({ settings }: Core): number {
  return settings.schedule.catchUpMinutes * MINUTE_MS;
}

/** Starts one run a symbol, best first, and says whether it did: not for a window that has been started, or is too old. */
export async function startWindow(core: With<'market'>, sink: TriggerSink, window: number): Promise<boolean> {
  const now = core.clock.now();
  if (now - window > catchUpMs(core) || (await core.store.get(WINDOWS, isoTime(window)))) return false;
  const symbols = await lineUpWindow(core, window, core.settings.symbols);
  await sink.send(windowTriggers(core.settings, symbols, window, core.clock.now()));
  await core.store.set(WINDOWS, isoTime(window), true);
  return true;
}

/** A new installation or a new schedule owes no earlier window, and a clock that was set back owes all from now on. */
async function expectedSince({ settings, store, clock }: Core): Promise<z.infer<typeof auditSchema>> {
  const schedule = `${settings.schedule.cron} ${settings.schedule.timezone}`;
  const stored = await store.get(WINDOW_AUDIT, AUDIT_KEY);
  if (stored?.value.schedule === schedule && !isAhead(stored.value.since, clock.now())) return stored.value;
  const audit = { schedule, since: clock.now() };
  await store.set(WINDOW_AUDIT, AUDIT_KEY, audit);
  return audit;
}

/** What EventBridge Scheduler does on AWS. Of several overdue windows only the last is worth its price. */
export async function startDueWindow(core: With<'market'>, sink: TriggerSink): Promise<void> {
  const { since } = await expectedSince(core);
  const now = core.clock.now();
  const window = windowsBetween(core.settings.schedule, Math.max(since, now - catchUpMs(core)), now).at(-1);
  if (window !== undefined) await startWindow(core, sink, window);
}

/** One alert for all the windows that can no longer be started and never were. */
export async function reportMissedWindows(core: Core): Promise<void> {
  const { settings, store, clock, notifier } = core;
  const audit = await expectedSince(core);
  const until = clock.now() - catchUpMs(core) - MARKING_MS;
  const windows = windowsBetween(settings.schedule, audit.since, until).map(isoTime);
  if (windows.length === 0) return;
  const started = new Set((await store.list(WINDOWS, { from: windows[0], to: windows.at(-1) })).map(({ key }) => key));
  const missed = windows.filter((window) => !started.has(window));
  if (missed.length > 0) {
    const which =
      missed.length === 1
        ? `The window of ${missed[0]} was`
        : `${missed.length} windows from ${missed[0]} to ${missed.at(-1)} were`;
    const message = `${which} missed: no debate ran, so nothing was entered or reviewed. Start one with \`tribunal trigger\`.`;
    notifier.notify({ kind: 'alert', code: 'missed_window', symbol: null, message });
    await notifier.stored?.();
  }
  await store.set(WINDOW_AUDIT, AUDIT_KEY, { ...audit, since: until });
}
