import { messageOf } from '../../domain/errors.js';
import type { Notice } from '../../domain/records/notice.js';
import type { Notifier } from '../../ports/notifier.js';
import type { EventBus } from './event-bus.js';
import { EVENT_TYPES } from './names.js';

/** Keeps notices until `flush`, then hands them over as one event, which keeps their order. */
export function eventNotifier(bus: EventBus, warn: (line: string) => void): Notifier {
  const queue: Notice[] = [];
  return {
    notify(notice) {
      queue.push(notice);
    },
    async flush() {
      const notices = queue.splice(0);
      if (notices.length === 0) return;
      try {
        await bus.put([{ type: EVENT_TYPES.notices, detail: { notices } }]);
      } catch (error) {
        warn(`${notices.length} chat message(s) could not be handed over: ${messageOf(error)}`);
      }
    },
  };
}
