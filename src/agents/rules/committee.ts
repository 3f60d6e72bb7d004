import type { Briefing } from '../../domain/debate/briefing.js';
import { consensusOf } from '../../domain/debate/consensus.js';
import { checkFacts } from '../../domain/debate/fact-check.js';
import type { Analyses, Verdict } from '../../domain/debate/replies.js';
import { ANALYSTS, type Analyst } from '../../domain/debate/roles.js';
import { summarise } from '../../domain/debate/summary.js';
import type { Settings } from '../../domain/settings/settings.js';
import type { Committee } from '../../ports/committee.js';
import { argue } from './advocates.js';
import { analyse } from './analysts.js';
import { judge } from './judge.js';
import { panelOf } from './opinion.js';
import { revise } from './revision.js';
import type { Wording } from './rule.js';

/** Every role on deterministic rules: the keyless default, and the control that models are measured against. */
export function rulesCommittee(settings: Settings, wording: Wording = settings.language): Committee {
  return {
    analyse: async (role, briefing) => analyse(settings, role, briefing, wording),
    revise: async (role, _briefing, analyses) => revise(settings.language, role, analyses),
    argue: async (side, briefing, analyses) => argue(wording, side, briefing, analyses),
    judge: async (briefing, hearing) => judge(settings, briefing, hearing),
  };
}

function byRole(report: (role: Analyst) => Analyses[Analyst]): Analyses {
  return Object.fromEntries(ANALYSTS.map((role) => [role, report(role)])) as Analyses;
}

/** What the whole committee would rule on `rules`, with no guest. */
export function rulesVerdict(settings: Settings, briefing: Briefing): Verdict {
  const { language, debate } = settings;
  const { facts, regime } = briefing.snapshot;
  const first = byRole((role) => analyse(settings, role, briefing));
  const revising = debate.revision && consensusOf(panelOf(first)).conflicting;
  const analyses = revising ? byRole((role) => revise(language, role, first)) : first;
  const hearing = { analyses, guests: [], consensus: consensusOf(panelOf(analyses)), debate: null };
  if (!debate.enabled) return judge(settings, briefing, hearing);

  const bull = checkFacts(argue(language, 'bull', briefing, first), facts);
  const bear = checkFacts(argue(language, 'bear', briefing, first), facts);
  const summary = summarise(bull, bear, regime, language);
  return judge(settings, briefing, { ...hearing, debate: { bull, bear, summary } });
}
