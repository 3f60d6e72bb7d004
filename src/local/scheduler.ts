import { messageOf } from '../domain/errors.js';
import { MINUTE_MS } from '../domain/time.js';
import type { TriggerSink } from '../ports/trigger-sink.js';
import { sendDigestIfDue } from '../steps/chat/digest.js';
import type { Context } from '../steps/context.js';
import { watchMarket } from '../steps/monitor/watch-market.js';
import { watchNews } from '../steps/monitor/watch-news.js';
import { startDueWindow } from '../steps/monitor/windows.js';
import { silenceAlarm } from './scheduler-silence.js';
import { waitUntil } from './scheduler-wait.js';

/** Gives the exchange time to close the candle that has just ended. */
const PAST_THE_MINUTE_MS = 2000;

/** The schedule and the monitors, every minute until the signal is aborted. Passes under way are finished. */
export async function runScheduler(
  context: Context,
  queue: TriggerSink,
  signal: AbortSignal,
  warn: (line: string) => void,
): Promise<void> {
  const { clock } = context;

  /** A job returns its failures, or throws one. One that lasts is told once. */
  async function everyMinute(
    name: string,
    job: () => Promise<string[]>,
    alarm?: (failures: string[]) => void,
  ): Promise<void> {
    let told: string[] = [];
    for (let at = 0; await waitUntil(clock, at, signal); ) {
      const failures = await job().catch((error: unknown) => [messageOf(error)]);
      for (const failure of failures) if (!told.includes(failure)) warn(`${name}: ${failure}`);
      if (told.length > 0 && failures.length === 0) warn(`${name}: working again.`);
      told = failures;
      alarm?.(failures);
      at = (Math.floor(clock.now() / MINUTE_MS) + 1) * MINUTE_MS + PAST_THE_MINUTE_MS;
    }
  }

  // Each has its own loop, so that a slow feed cannot hold up a stop or a window.
  await Promise.all([
    everyMinute('Schedule', () => startDueWindow(context, queue).then(() => [])),
    everyMinute('Monitor', () => watchMarket(context, queue).then(({ failures }) => failures), silenceAlarm(context)),
    everyMinute('News', () => watchNews(context, queue).then(() => [])),
    everyMinute('Alerts', async () => {
      context.notifier.sendWaiting?.();
      return [];
    }),
    everyMinute('Digest', () => sendDigestIfDue(context).then(() => [])),
  ]);
}
