import { wordsIn } from '../domain/chat/words.js';
import { MINUTE_MS } from '../domain/time.js';
import { SILENT_MINUTES, SILENT_MONITOR } from '../domain/triggers/silence.js';
import type { Core } from '../steps/context.js';

/** What the silent-monitor alarm is on AWS. It is given each pass's failures, and sounds once for each outage. */
export function silenceAlarm({ clock, notifier, settings }: Core): (failures: string[]) => void {
  let lastPassAt = clock.now();
  let failingMs = 0;
  let sounded = false;
  return ([cause]) => {
    const now = clock.now();
    // Passes are a minute apart, even when the clock is set back between them.
    failingMs += now < lastPassAt ? MINUTE_MS : now - lastPassAt;
    lastPassAt = now;
    if (cause === undefined) {
      if (sounded)
        notifier.notify({
          kind: 'text',
          text: wordsIn(settings.language).say('The monitor is working again.', '监控已恢复。'),
        });
      failingMs = 0;
      sounded = false;
    } else if (!sounded && failingMs >= SILENT_MINUTES * MINUTE_MS) {
      sounded = true;
      notifier.notify({ kind: 'alert', code: 'silent_monitor', symbol: null, message: `${SILENT_MONITOR}\n${cause}` });
    }
  };
}
