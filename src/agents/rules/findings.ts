import type { Analyst } from '../../domain/debate/roles.js';
import type { Snapshot } from '../../domain/market/snapshot.js';
import { FUNDAMENTAL } from './readings/fundamental.js';
import { ONCHAIN } from './readings/onchain.js';
import { RISK } from './readings/risk.js';
import { SENTIMENT } from './readings/sentiment.js';
import { TECHNICAL } from './readings/technical.js';
import { applyRule, type Finding, type Rule, type Wording } from './rule.js';

type Findings = Record<Analyst, readonly Finding[]>;

/** The analysts and both advocates read the same snapshot in turn, so it is read and worded once. */
let last: { snapshot: Snapshot; wording: Wording; findings: Findings } | undefined;

function applyRules(rules: readonly Rule[], snapshot: Snapshot, wording: Wording): Finding[] {
  const findings: Finding[] = [];
  for (const rule of rules) {
    const finding = applyRule(rule, snapshot, wording);
    if (finding) findings.push(finding);
  }
  return findings;
}

/** What each analyst's rules make of a snapshot. */
export function findingsOf(snapshot: Snapshot, wording: Wording): Findings {
  if (last?.snapshot !== snapshot || last.wording !== wording) {
    const findings = {
      technical: applyRules(TECHNICAL, snapshot, wording),
      onchain: applyRules(ONCHAIN, snapshot, wording),
      sentiment: applyRules(SENTIMENT, snapshot, wording),
      fundamental: applyRules(FUNDAMENTAL, snapshot, wording),
      risk: applyRules(RISK, snapshot, wording),
    };
    last = { snapshot, wording, findings };
  }
  return last.findings;
}
