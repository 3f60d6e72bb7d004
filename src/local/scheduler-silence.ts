import { MINUTE_MS } from '../domain/time.js';
import { SILENT_MINUTES, SILENT_MONITOR } from '../domain/triggers/silence.js';
import type { Core } from '../steps/context.js';

/** What the silent-monitor alarm is on AWS. It is given each pass's failures, and sounds once for each outage. */
export function silenceAlarm({ clock, notifier }: Core, warn: (line: string) => void): (failures: string[]) => void {
  let cleanAt = clock.now();
  let sounded = false;
  return ([cause]) => {
    if (cause === undefined) {
      if (sounded) notifier.notify({ kind: 'text', text: 'The monitor is working again.' });
      cleanAt = clock.now();
      sounded = false;
    } else if (!sounded && clock.now() - cleanAt >= SILENT_MINUTES * MINUTE_MS) {
      sounded = true;
      warn(`ALERT silent_monitor: ${SILENT_MONITOR}`);
      notifier.notify({ kind: 'text', text: `⚠ ${SILENT_MONITOR}\n${cause}` });
    }
  };
}
