import type { Briefing } from '../../domain/debate/briefing.js';
import type { Analyses, Plea } from '../../domain/debate/replies.js';
import type { Advocate } from '../../domain/debate/roles.js';
import type { Facts } from '../../domain/market/facts.js';
import { findingsOf } from './findings.js';
import { meanOpinion, panelOf } from './opinion.js';
import { LEVELS } from './readings/levels.js';
import { applyRule, type Finding, SPEAKER, type Wording } from './rule.js';

type Argument = Plea['arguments'][number];

const ARGUMENTS = 3;
/** A fainter reading would make a poor argument. */
const LEAN_FROM = 0.2;

const NOTHING_MORE = { en: 'The snapshot offers nothing more for this side.', zh: '快照中没有更多支持本方的证据。' };

function argumentOf({ sentence, cites }: Finding, facts: Facts): Argument {
  return { claim: sentence, evidence: cites.map((fact) => ({ fact, value: facts[fact] as number })) };
}

function forceOf(finding: Finding | undefined): number {
  return finding ? Math.abs(finding.lean) * finding.weight : 0;
}

/** The side's two strongest readings, then its price levels. Confidence is its share of the evidence and the votes. */
export function argue(wording: Wording, side: Advocate, { snapshot }: Briefing, analyses: Analyses): Plea {
  const { technical, onchain, sentiment, fundamental } = findingsOf(snapshot, wording);
  const sign = side === 'bull' ? 1 : -1;
  let first: Finding | undefined;
  let second: Finding | undefined;
  let favourable = 0;
  let weight = 0;
  for (const findings of [technical, onchain, sentiment, fundamental]) {
    for (const finding of findings) {
      weight += finding.weight;
      if (sign * finding.lean < LEAN_FROM) continue;
      const force = forceOf(finding);
      favourable += force;
      if (force > forceOf(first)) {
        second = first;
        first = finding;
      } else if (force > forceOf(second)) second = finding;
    }
  }

  const made: Argument[] = [];
  if (first) made.push(argumentOf(first, snapshot.facts));
  if (second) made.push(argumentOf(second, snapshot.facts));
  for (const rule of LEVELS[side]) {
    const finding = made.length < ARGUMENTS && applyRule(rule, snapshot, wording);
    if (finding) made.push(argumentOf(finding, snapshot.facts));
  }
  while (made.length < ARGUMENTS) made.push({ claim: wording ? NOTHING_MORE[wording] : '', evidence: [] });

  const share = weight === 0 ? 0 : favourable / weight;
  const confidence = Math.round(25 + 50 * share + 15 * sign * meanOpinion(panelOf(analyses)));
  return { confidence, arguments: made, speaker: SPEAKER };
}
