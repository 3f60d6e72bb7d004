import type { FactName } from '../../domain/market/facts.js';
import type { Regime, Snapshot } from '../../domain/market/snapshot.js';
import type { Language } from '../../domain/settings/settings.js';

export const SPEAKER = 'rules';

type Known<Name extends FactName> = Record<Name, number>;

/** One thing that a trader reads from the snapshot. It applies only when every fact that it cites is known. */
export type Rule<Name extends FactName = FactName> = {
  cites: readonly Name[];
  weight: number;
  /** Bearish below 0 and bullish above; it is clipped to ±1. */
  lean(facts: Known<Name>, regime: Regime): number;
} & Record<Language, (facts: Known<Name>, lean: number) => string>;

/** Lets the compiler check that a rule reads only the facts that it cites. */
export function rule<Name extends FactName>(definition: Rule<Name>): Rule {
  return definition;
}

export function clip(value: number): number {
  return Math.max(-1, Math.min(1, value));
}

/** The language of the findings' sentences. Null leaves them empty, where nobody will read them. */
export type Wording = Language | null;

export interface Finding {
  cites: readonly FactName[];
  weight: number;
  /** From -1 to 1. */
  lean: number;
  sentence: string;
}

/** Null when the snapshot lacks one of the rule's facts. */
export function applyRule(rule: Rule, { facts, regime }: Snapshot, wording: Wording): Finding | null {
  const { cites, weight } = rule;
  for (const name of cites) if (facts[name] === undefined) return null;
  const known = facts as Known<FactName>;
  const lean = clip(rule.lean(known, regime));
  return { cites, weight, lean, sentence: wording ? rule[wording](known, lean) : '' };
}

export function bySign(value: number, above: string, below: string, zero: string): string {
  return value > 0 ? above : value < 0 ? below : zero;
}
