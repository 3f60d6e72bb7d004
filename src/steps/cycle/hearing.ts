import type { Briefing, Hearing } from '../../domain/debate/briefing.js';
import { consensusOf } from '../../domain/debate/consensus.js';
import { type Absence, type Analyses, type Analysis, isReport } from '../../domain/debate/replies.js';
import { ANALYSTS } from '../../domain/debate/roles.js';
import { summarise } from '../../domain/debate/summary.js';
import { ModelError } from '../../domain/errors.js';
import type { Language } from '../../domain/settings/settings.js';
import { need, type Run } from './parts.js';

export const REVISED = ANALYSTS.map((role) => `revised_${role}` as const);

const CRASHED: Absence = { absent: 'its step failed or ran out of time', failed: true };

/** The briefing, with the fresh price if the run waited for guests. */
export function briefingOf(run: Run): Briefing {
  const { briefing } = need(run, 'survey');
  return run.guests ? { ...briefing, price: run.guests.price } : briefing;
}

export function firstAnalyses(run: Run): Analyses {
  const { technical = CRASHED, onchain = CRASHED, sentiment = CRASHED, fundamental = CRASHED, risk = CRASHED } = run;
  return { technical, onchain, sentiment, fundamental, risk };
}

/** One analyst may fail. When none is left to report, the fault is the model's, and no verdict may hide it. */
export function requireQuorum(analyses: Analyses): Analyses {
  const all = Object.values(analyses);
  const failure = all.some(isReport) ? undefined : all.find((analysis) => !isReport(analysis) && analysis.failed);
  if (failure && !isReport(failure)) throw new ModelError(`No analyst could report: ${failure.absent}`);
  return analyses;
}

/** A revision that failed leaves the first report standing. */
function latest(first: Analysis, revised: Analysis | undefined): Analysis {
  return revised && isReport(revised) ? revised : first;
}

export function hearingOf(run: Run, language: Language): Hearing {
  const analyses = firstAnalyses(run);
  ANALYSTS.forEach((role, index) => {
    analyses[role] = latest(analyses[role], run[REVISED[index] as (typeof REVISED)[number]]);
  });
  const { bull, bear } = run;
  const { regime } = need(run, 'survey').briefing.snapshot;
  return {
    analyses,
    guests: run.guests?.reports ?? [],
    consensus: consensusOf(Object.values(analyses)),
    debate: bull && bear ? { bull, bear, summary: summarise(bull, bear, regime, language) } : null,
  };
}
