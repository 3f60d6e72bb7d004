import * as z from 'zod';
import { ABSENT, type Store } from '../../ports/store.js';
import type { Core } from '../context.js';
import { need, PARTS, type PartName, type Parts, type Run } from './parts.js';

/** A step takes the parts it needs and returns one more. It knows nothing of how they are kept. */
export interface Step<C, Name extends PartName = PartName> {
  needs: readonly PartName[];
  saves: Name;
  run(context: C, run: Run): Promise<Parts[Name]>;
}

/** What a state of the machine calls. Only ids and flags go in and come out. */
export type Task<C> = (context: C, event: unknown) => Promise<Record<string, boolean | string | string[]>>;

export const idEvent = z.object({ id: z.string() });

export async function loadRun(store: Store, id: string, names: readonly PartName[]): Promise<Run> {
  const values = await store.gather(
    names.map((name) => PARTS[name]),
    id,
  );
  return Object.fromEntries(
    names.flatMap((name, index) => (values[index] === undefined ? [] : [[name, values[index]]])),
  );
}

/** The first value saved stands, so two deliveries of one step leave one history. */
export async function savePart<Name extends PartName>(
  store: Store,
  id: string,
  name: Name,
  value: Parts[Name],
): Promise<Parts[Name]> {
  if (await store.put(PARTS[name], id, value, ABSENT)) return value;
  return need(await loadRun(store, id, [name]), name);
}

/** Runs a step by decision id. One that has already saved its part is not run again, and pays for no second call. */
export async function perform<C extends Core, Name extends PartName>(
  context: C,
  id: string,
  step: Step<C, Name>,
  onSaved?: (part: Parts[Name]) => void,
): Promise<Parts[Name]> {
  const run = await loadRun(context.store, id, [...step.needs, step.saves]);
  if (step.saves in run) return need(run, step.saves);
  const value = await step.run(context, run);
  const saved = await savePart(context.store, id, step.saves, value);
  if (saved === value) onSaved?.(saved);
  return saved;
}
