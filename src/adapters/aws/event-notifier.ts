import { type KeyedAlert, waitingAlert } from '../../domain/chat/waiting-alert.js';
import { messageOf } from '../../domain/errors.js';
import type { Notice } from '../../domain/records/notice.js';
import { ALERTS } from '../../ports/alert-collections.js';
import type { Notifier } from '../../ports/notifier.js';
import type { Store } from '../../ports/store.js';
import { ifStoreAnswers, type UnsavedAlert, WaitingAlerts } from '../chat/waiting-alerts.js';
import { systemClock } from '../clock/clocks.js';
import type { EventBus } from './event-bus.js';
import { EVENT_TYPES } from './names.js';

/** The detail of a Notices event. An empty one only has the waiting alerts sent. */
export interface Handover {
  notices: Notice[];
  alerts?: UnsavedAlert[];
}

/**
 * Keeps notices until `flush`, then hands them over as one event, which keeps their order. An alert travels in the event
 * and through the store, so either may fail.
 */
export function eventNotifier(bus: EventBus, store: Store, warn: (line: string) => void): Required<Notifier> {
  const waiting = new WaitingAlerts(store, systemClock);
  const queue: Notice[] = [];
  const raised: KeyedAlert[] = [];
  let looking = false;

  async function anyWaits(): Promise<boolean> {
    looking = false;
    return Boolean((await ifStoreAnswers(store.list(ALERTS, { limit: 1 })))?.length);
  }

  return {
    notify(notice) {
      if (notice.kind === 'alert') {
        const alert = waitingAlert(notice, systemClock.now());
        raised.push({ key: waiting.add(alert), alert });
      } else queue.push(notice);
    },
    stored: () => waiting.save(),
    sendWaiting() {
      looking = true;
    },
    async flush() {
      await ifStoreAnswers(waiting.save());
      const alerts = raised.splice(0).map((entry) => ({ ...entry, isNew: waiting.isUnsaved(entry.key) }));
      const detail: Handover = { notices: queue.splice(0), alerts };
      const count = detail.notices.length + alerts.length;
      if (count === 0 && !(looking && (await anyWaits()))) return;
      try {
        await bus.put([{ type: EVENT_TYPES.notices, detail }]);
      } catch (error) {
        warn(`${count} chat message(s) could not be handed over: ${messageOf(error)}`);
      }
    },
  };
}
