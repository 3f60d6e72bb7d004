import type { WatchedKind } from '../../domain/triggers/watch.js';
import type { TriggerSink } from '../../ports/trigger-sink.js';
import type { EventBus } from './event-bus.js';
import { EVENT_TYPES } from './names.js';

/** The monitors' triggers, as events whose detail is the trigger itself. Rules start the runs. */
export function eventSink(bus: EventBus): TriggerSink {
  return {
    send: (triggers) =>
      bus.put(triggers.map((detail) => ({ type: EVENT_TYPES.monitor[detail.kind as WatchedKind], detail }))),
  };
}
