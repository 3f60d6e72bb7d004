import type { Briefing } from '../../domain/debate/briefing.js';
import type { Analyses, Plea } from '../../domain/debate/replies.js';
import type { Advocate } from '../../domain/debate/roles.js';
import type { Facts } from '../../domain/market/facts.js';
import type { Language } from '../../domain/settings/settings.js';
import { meanOpinion, panelOf } from './opinion.js';
import { FUNDAMENTAL } from './readings/fundamental.js';
import { LEVELS } from './readings/levels.js';
import { ONCHAIN } from './readings/onchain.js';
import { SENTIMENT } from './readings/sentiment.js';
import { TECHNICAL } from './readings/technical.js';
import { leanOf, type Rule, SPEAKER, sentenceOf } from './rule.js';

type Argument = Plea['arguments'][number];

const EVIDENCE = [...TECHNICAL, ...ONCHAIN, ...SENTIMENT, ...FUNDAMENTAL].filter((rule) => rule.weight > 0);
const ARGUMENTS = 3;
/** A fainter reading would make a poor argument. */
const LEAN_FROM = 0.2;

const NOTHING_MORE = { en: 'The snapshot offers nothing more for this side.', zh: '快照中没有更多支持本方的证据。' };

function argumentOf(rule: Rule, facts: Facts, lean: number, language: Language): Argument {
  return {
    claim: sentenceOf(rule, facts, lean, language),
    evidence: rule.cites.map((fact) => ({ fact, value: facts[fact] as number })),
  };
}

/** The side's two strongest readings, then its price levels. Confidence is its share of the evidence and the votes. */
export function argue(language: Language, side: Advocate, briefing: Briefing, analyses: Analyses): Plea {
  const { facts, regime } = briefing.snapshot;
  const sign = side === 'bull' ? 1 : -1;
  const best: { rule: Rule; lean: number; force: number }[] = [];
  let favourable = 0;
  let weight = 0;
  for (const rule of EVIDENCE) {
    const lean = leanOf(rule, facts, regime);
    if (lean === null) continue;
    weight += rule.weight;
    if (sign * lean < LEAN_FROM) continue;
    const force = sign * lean * rule.weight;
    favourable += force;
    if (!best[0] || force > best[0].force) best.unshift({ rule, lean, force });
    else if (!best[1] || force > best[1].force) best[1] = { rule, lean, force };
  }

  const made = best.slice(0, ARGUMENTS - 1).map(({ rule, lean }) => argumentOf(rule, facts, lean, language));
  for (const rule of LEVELS[side]) {
    if (made.length === ARGUMENTS) break;
    const lean = leanOf(rule, facts, regime);
    if (lean !== null) made.push(argumentOf(rule, facts, lean, language));
  }
  while (made.length < ARGUMENTS) made.push({ claim: NOTHING_MORE[language], evidence: [] });

  const share = weight === 0 ? 0 : favourable / weight;
  const confidence = Math.round(25 + 50 * share + 15 * sign * meanOpinion(panelOf(analyses)));
  return { confidence, arguments: made, speaker: SPEAKER };
}
