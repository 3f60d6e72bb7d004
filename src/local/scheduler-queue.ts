import { messageOf } from '../domain/errors.js';
import { MINUTE_MS } from '../domain/time.js';
import { staggerMs } from '../domain/triggers/stagger.js';
import { type Trigger, triggerSchema } from '../domain/triggers/trigger.js';
import type { Collection } from '../ports/store.js';
import type { TriggerSink } from '../ports/trigger-sink.js';
import type { Context } from '../steps/context.js';
import { TASKS } from '../steps/cycle/tasks.js';
import type { Task } from '../steps/cycle/wrapper.js';
import { createEngine, type Engine, IncompleteRecordError } from './engine.js';
import { waitUntil } from './scheduler-wait.js';

/** The runs that have been asked for and not yet recorded, by execution name. */
export const QUEUE: Collection<Trigger> = { name: 'queue', format: 1, schema: triggerSchema };

const MOST_RETRY_MINUTES = 60;

/** What Step Functions is on AWS: a run is stored before it starts, and goes on under the same name after a restart. */
export class RunQueue implements TriggerSink {
  readonly #engine: Engine;
  readonly #running = new Set<string>();
  readonly #unfinished = new Set<Promise<unknown>>();
  #alerted = false;

  constructor(
    private readonly context: Context,
    private readonly signal: AbortSignal,
    private readonly warn: (line: string) => void,
  ) {
    // An aborted run returns at once, while its task may be between an entry and its stop.
    const tracked = Object.entries(TASKS).map(([name, task]): [string, Task<Context>] => [
      name,
      (given, event) => this.#track(task(given, event)),
    ]);
    this.#engine = createEngine(context, Object.fromEntries(tracked));
  }

  async send(triggers: readonly Trigger[]): Promise<void> {
    for (const trigger of triggers) {
      const execution = trigger.key ?? this.context.uniqueId();
      if (this.#running.has(execution)) continue;
      await this.context.store.set(QUEUE, execution, trigger);
      this.#launch(execution, trigger, 0);
    }
  }

  /** Takes up what an earlier process left, spread out like a window. Returns how many runs that is. */
  async resume(): Promise<number> {
    const { store, clock, settings } = this.context;
    const left = (await store.list(QUEUE)).sort((a, b) => startOf(a.value) - startOf(b.value));
    for (const [index, { key, value }] of left.entries())
      this.#launch(key, value, clock.now() + index * staggerMs(settings));
    return left.length;
  }

  /** Waits until nothing is under way. Once the signal is aborted, that is the end of each run's present step. */
  async settle(): Promise<void> {
    while (this.#unfinished.size > 0) await Promise.allSettled(this.#unfinished);
  }

  #track<T>(work: Promise<T>): Promise<T> {
    this.#unfinished.add(work);
    return work.finally(() => this.#unfinished.delete(work));
  }

  #launch(execution: string, trigger: Trigger, notBefore: number): void {
    if (this.#running.has(execution)) return;
    this.#running.add(execution);
    const { clock, settings } = this.context;
    // No turn is further off than this, unless the clock has been set back since it was given.
    const turn = Math.min(startOf(trigger), clock.now() + settings.symbols.length * staggerMs(settings));
    const work = this.#work(execution, trigger, Math.max(notBefore, turn));
    void this.#track(work.finally(() => this.#running.delete(execution)));
  }

  async #work(execution: string, { startAt: _waitedFor, ...trigger }: Trigger, firstAt: number): Promise<void> {
    const { signal } = this;
    const { store, clock } = this.context;
    let at = firstAt;
    for (let minutes = 1; await waitUntil(clock, at, signal); minutes = Math.min(2 * minutes, MOST_RETRY_MINUTES)) {
      try {
        await this.#engine.run(trigger, { execution, signal });
        await store.remove(QUEUE, execution);
        this.#alerted = false;
        return;
      } catch (error) {
        if (!signal.aborted) this.#tell(error, minutes);
        at = clock.now() + minutes * MINUTE_MS;
      }
    }
  }

  /** A run with no record has raised no alert of its own. One is enough for all that fail until a run succeeds. */
  #tell(error: unknown, minutes: number): void {
    const message = `A run could not be recorded, and is tried again in ${minutes} min: ${messageOf(error)}`;
    if (this.#alerted || error instanceof IncompleteRecordError) this.warn(message);
    else {
      this.#alerted = true;
      this.context.notifier.notify({ kind: 'alert', code: 'run_failed', symbol: null, message });
    }
  }
}

function startOf({ startAt }: Trigger): number {
  return startAt ? Date.parse(startAt) : 0;
}
