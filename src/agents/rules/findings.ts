import type { Analyst } from '../../domain/debate/roles.js';
import type { Snapshot } from '../../domain/market/snapshot.js';
import type { Language } from '../../domain/settings/settings.js';
import { FUNDAMENTAL } from './readings/fundamental.js';
import { ONCHAIN } from './readings/onchain.js';
import { RISK } from './readings/risk.js';
import { SENTIMENT } from './readings/sentiment.js';
import { TECHNICAL } from './readings/technical.js';
import { applyRule, type Finding, type Rule } from './rule.js';

type Findings = Record<Analyst, readonly Finding[]>;

/** The analysts and both advocates read the same snapshot in turn, so it is read and worded once. */
let last: { snapshot: Snapshot; language: Language; findings: Findings } | undefined;

function applyRules(rules: readonly Rule[], snapshot: Snapshot, language: Language): Finding[] {
  const findings: Finding[] = [];
  for (const rule of rules) {
    const finding = applyRule(rule, snapshot, language);
    if (finding) findings.push(finding);
  }
  return findings;
}

/** What each analyst's rules make of a snapshot. */
export function findingsOf(snapshot: Snapshot, language: Language): Findings {
  if (last?.snapshot !== snapshot || last.language !== language) {
    const findings = {
      technical: applyRules(TECHNICAL, snapshot, language),
      onchain: applyRules(ONCHAIN, snapshot, language),
      sentiment: applyRules(SENTIMENT, snapshot, language),
      fundamental: applyRules(FUNDAMENTAL, snapshot, language),
      risk: applyRules(RISK, snapshot, language),
    };
    last = { snapshot, language, findings };
  }
  return last.findings;
}
