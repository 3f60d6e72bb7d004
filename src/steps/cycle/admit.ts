import * as z from 'zod';
import { InputError } from '../../domain/errors.js';
import { decisionId } from '../../domain/records/decision.js';
import { utcDay } from '../../domain/time.js';
import { type Trigger, triggerSchema } from '../../domain/triggers/trigger.js';
import { ABSENT, type Collection, type Store } from '../../ports/store.js';
import { updateItem } from '../../ports/update-item.js';
import type { Core } from '../context.js';
import { type Opening, openingSchema } from './parts.js';

/** As long as Step Functions itself remembers an execution's name. */
const REMEMBER_DAYS = 90;

const admissionSchema = z.object({ execution: z.string(), opening: openingSchema });

/** Which execution took each trigger. */
export const ADMISSIONS: Collection<z.infer<typeof admissionSchema>> = {
  name: 'admission',
  format: 1,
  schema: admissionSchema,
  keepDays: REMEMBER_DAYS,
};

/** How many decisions each UTC day has had. */
export const DAY_COUNTS: Collection<number> = { name: 'day-count', format: 1, schema: z.number() };

export const startEvent = z.object({ trigger: z.unknown(), execution: z.string() });

export function parseTrigger(input: unknown): Trigger {
  const parsed = triggerSchema.safeParse(input);
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.map(({ path, message }) => `${path.join('.') || 'input'}: ${message}`);
  throw new InputError(`The run's input is not valid. ${problems.join('; ').slice(0, 500)}.`);
}

export interface Admission {
  opening: Opening;
  /** Another execution has this trigger already. */
  repeat: boolean;
  /** This execution has been here before. */
  resumed: boolean;
}

/** Gives a trigger the next decision id. */
export async function numberDecision({ store, clock, settings }: Core, trigger: Trigger): Promise<Opening> {
  const asOf = clock.now();
  const day = utcDay(asOf);
  const count = await updateItem(store, DAY_COUNTS, day, 0, (before) => before + 1);
  return { id: decisionId(day, count), symbol: trigger.symbol ?? (settings.symbols[0] as string), asOf, trigger };
}

function admissionKey(symbol: string | undefined, key: string): string {
  return `${symbol}#${key}`;
}

/** The decision that a trigger with this key got, if it has been admitted yet. */
export async function admittedId(store: Store, symbol: string, key: string): Promise<string | undefined> {
  return (await store.get(ADMISSIONS, admissionKey(symbol, key)))?.value.opening.id;
}

/** One trigger gets one decision, however often it is delivered and however often its execution asks. */
export async function admit(core: Core, trigger: Trigger, execution: string): Promise<Admission> {
  const key = admissionKey(trigger.symbol ?? core.settings.symbols[0], trigger.key ?? execution);
  const taken = await core.store.get(ADMISSIONS, key);
  if (taken) {
    const resumed = taken.value.execution === execution;
    return { opening: taken.value.opening, repeat: !resumed, resumed };
  }
  const opening = await numberDecision(core, trigger);
  const won = await core.store.put(ADMISSIONS, key, { execution, opening }, ABSENT);
  return won ? { opening, repeat: false, resumed: false } : admit(core, trigger, execution);
}
