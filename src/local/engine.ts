import { setMaxListeners } from 'node:events';
import { StateMachine, type StateMachineDefinition } from 'aws-local-stepfunctions';
import definition from '../../statemachines/debate.asl.json' with { type: 'json' };
import { messageOf, TribunalError } from '../domain/errors.js';
import { type Decision, decisionKey } from '../domain/records/decision.js';
import type { TriggerInput } from '../domain/triggers/trigger.js';
import { DECISIONS } from '../ports/collections.js';
import type { Context } from '../steps/context.js';
import { incompleteText } from '../steps/cycle/assemble-decision.js';
import { TASKS } from '../steps/cycle/tasks.js';
import type { Task } from '../steps/cycle/wrapper.js';
import { statesOf } from './states.js';

// The interpreter is written for Node 22, which has this built in.
(Promise as { withResolvers?: unknown }).withResolvers ??= (): object => {
  const settle = {};
  const promise = new Promise((resolve, reject) => Object.assign(settle, { resolve, reject }));
  return { promise, ...settle };
};

/** The decision is stored and was acted on, but the Record step did not get to its end. */
export class IncompleteRecordError extends TribunalError {
  override name = 'IncompleteRecordError';

  constructor(
    readonly decision: Decision,
    cause: unknown,
  ) {
    super(incompleteText(decision.id, messageOf(cause)), { cause });
  }
}

export interface RunOptions {
  /** Running an execution again under its name resumes it from the parts it had saved. */
  execution?: string;
  /** Ends a run at its next state, leaving it to be resumed. The run then throws. */
  signal?: AbortSignal;
}

export interface Engine {
  /** A run that failed is returned like any other, as a `failed` decision. Null means the trigger was a repeat. */
  run(trigger: TriggerInput, options?: RunOptions): Promise<Decision | null>;
}

type Handler = (event: unknown) => Promise<Awaited<ReturnType<Task<Context>>>>;

/** The deployed definition and tasks, on an interpreter in this process. */
export function createEngine(context: Context, tasks: Record<string, Task<Context>> = TASKS): Engine {
  const states = statesOf(definition);
  // A Task with no local handler would call the real Lambda service.
  const bound = states.flatMap(([state, { Resource }]) => {
    if (Resource === undefined) return [];
    const task = tasks[Resource.slice('${'.length, -1)];
    if (!task) throw new Error(`The state ${state} has no local task.`);
    return [{ state, task }];
  });
  const waits = states.filter(([, { Seconds }]) => Seconds !== undefined);
  const waitMsBefore = new Map(waits.map(([, { Next, Seconds = 0 }]) => [Next, 1000 * Seconds]));
  const waitTimeOverrides = Object.fromEntries(waits.map(([state]) => [state, 0]));
  // A test holds the definition valid, which spares every command the validator's start-up time.
  const machine = new StateMachine(definition as unknown as StateMachineDefinition, {
    validationOptions: { noValidate: true },
  });

  return {
    async run(trigger, { execution = context.uniqueId(), signal } = {}) {
      const seen: { id?: string; repeat?: boolean; recorded?: boolean; error?: unknown } = {};
      const handle =
        (state: string, task: Task<Context>): Handler =>
        async (event) => {
          try {
            signal?.throwIfAborted();
            const flags = await task(context, event);
            if ('repeat' in flags) Object.assign(seen, { id: flags.id, repeat: flags.repeat });
            if ('status' in flags) seen.recorded = true;
            // Waiting is done on the context's clock and not by the Wait state, so that a replay does not really wait.
            if (flags.waiting) await context.clock.sleep(waitMsBefore.get(state) ?? 0);
            return flags;
          } catch (error) {
            seen.error = error;
            throw error;
          }
        };
      const taskResourceLocalHandlers = Object.fromEntries(
        bound.map(({ state, task }) => [state, handle(state, task)]),
      );
      const { result, abort } = machine.run(trigger as Parameters<StateMachine['run']>[0], {
        context: { Execution: { Name: execution } },
        overrides: { taskResourceLocalHandlers, waitTimeOverrides },
      });
      // Every run under way listens, and Node would call more than ten a leak.
      if (signal) setMaxListeners(0, signal);
      signal?.addEventListener('abort', abort);
      await result.catch((error) => {
        seen.error ??= error;
      });
      signal?.removeEventListener('abort', abort);

      if (seen.repeat) return null;
      const stored = seen.id === undefined ? undefined : await context.store.get(DECISIONS, decisionKey(seen.id));
      if (stored && seen.recorded) return stored.value;
      signal?.throwIfAborted();
      if (stored) throw new IncompleteRecordError(stored.value, seen.error);
      throw seen.error ?? new TribunalError('The run ended without a record.');
    },
  };
}
