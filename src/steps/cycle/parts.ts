import * as z from 'zod';
import { briefingSchema, withOtherPositions } from '../../domain/debate/briefing.js';
import { analysisSchema, caseSchema, reportSchema, verdictSchema } from '../../domain/debate/replies.js';
import { instrumentSchema } from '../../domain/market/instrument.js';
import { actionSchema, planSchema } from '../../domain/risk/action.js';
import { triggerSchema } from '../../domain/triggers/trigger.js';
import type { Collection } from '../../ports/store.js';

export const openingSchema = z.object({ id: z.string(), symbol: z.string(), asOf: z.number(), trigger: triggerSchema });
export type Opening = z.infer<typeof openingSchema>;

const PART_SCHEMAS = {
  opening: openingSchema,
  /** `skip` is the hold of a run that hears nobody. */
  survey: z.object({ briefing: briefingSchema, instrument: instrumentSchema, skip: actionSchema.nullable() }),
  technical: analysisSchema,
  onchain: analysisSchema,
  sentiment: analysisSchema,
  fundamental: analysisSchema,
  risk: analysisSchema,
  /** With the fresh price that was taken when the wait ended. */
  guests: z.object({ reports: z.array(reportSchema), price: z.number(), time: z.number() }),
  bull: caseSchema,
  bear: caseSchema,
  revised_technical: analysisSchema,
  revised_onchain: analysisSchema,
  revised_sentiment: analysisSchema,
  revised_fundamental: analysisSchema,
  revised_risk: analysisSchema,
  verdict: verdictSchema,
  plan: planSchema,
  action: actionSchema,
  /** Why the run ended early. */
  failure: z.string(),
};

export type PartName = keyof typeof PART_SCHEMAS;
export const PART_NAMES = Object.keys(PART_SCHEMAS) as PartName[];

/** What each step of a run produces. Every part is its own item, keyed by the decision id. */
export type Parts = { [Name in PartName]: z.infer<(typeof PART_SCHEMAS)[Name]> };

/** The parts of a run so far. */
export type Run = Partial<Parts>;

export const MAX_ERROR_CHARACTERS = 1000;

/** Longer than the 14 days in which an execution can be redriven. */
export const WORKING_DAYS = 30;

const UPGRADES: Partial<Record<PartName, Collection<unknown>['upgrades']>> = { survey: [withOtherPositions] };

export const PARTS = Object.fromEntries(
  PART_NAMES.map((name) => {
    const upgrades = UPGRADES[name] ?? [];
    return [
      name,
      {
        name: `part-${name}`,
        format: upgrades.length + 1,
        schema: PART_SCHEMAS[name],
        upgrades,
        keepDays: WORKING_DAYS,
      },
    ];
  }),
) as unknown as { [Name in PartName]: Collection<Parts[Name]> };

export function need<Name extends PartName>(run: Run, name: Name): Parts[Name] {
  const part = (run as Partial<Record<PartName, unknown>>)[name];
  if (part === undefined) throw new Error(`The run has no ${name} yet.`);
  return part as Parts[Name];
}
