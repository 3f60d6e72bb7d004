import type { FactName, Facts } from '../../domain/market/facts.js';
import type { Regime } from '../../domain/market/snapshot.js';
import type { Language } from '../../domain/settings/settings.js';

export const SPEAKER = 'rules';

type Known<Name extends FactName> = Record<Name, number>;

/** One thing that a trader reads from the snapshot. It applies only when every fact that it cites is known. */
export type Rule<Name extends FactName = FactName> = {
  cites: readonly Name[];
  weight: number;
  /** Bearish below 0 and bullish above; `leanOf` clips it to ±1. */
  lean(facts: Known<Name>, regime: Regime): number;
} & Record<Language, (facts: Known<Name>, lean: number) => string>;

/** Lets the compiler check that a rule reads only the facts that it cites. */
export function rule<Name extends FactName>(definition: Rule<Name>): Rule {
  return definition;
}

export function clip(value: number): number {
  return Math.max(-1, Math.min(1, value));
}

/** Null when the rule lacks a fact. */
export function leanOf(rule: Rule, facts: Facts, regime: Regime): number | null {
  for (const name of rule.cites) if (facts[name] === undefined) return null;
  return clip(rule.lean(facts as Known<FactName>, regime));
}

/** For a rule that `leanOf` found to apply. */
export function sentenceOf(rule: Rule, facts: Facts, lean: number, language: Language): string {
  return rule[language](facts as Known<FactName>, lean);
}

export function bySign(value: number, above: string, below: string, zero: string): string {
  return value > 0 ? above : value < 0 ? below : zero;
}
