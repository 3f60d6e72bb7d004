import type { Trigger } from '../domain/triggers/trigger.js';

/** Where triggers go to become runs. */
export interface TriggerSink {
  /** Returns once every trigger is safely stored. After a throw, send all of them again: their keys drop the repeats. */
  send(triggers: readonly Trigger[]): Promise<void>;
}
