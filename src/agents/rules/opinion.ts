import { type Analyses, type Analysis, isReport } from '../../domain/debate/replies.js';
import { ANALYSTS, type Analyst } from '../../domain/debate/roles.js';

/** A report as a number from -1 to 1, whoever wrote it. */
export function opinionOf(analysis: Analysis): number {
  if (!isReport(analysis) || analysis.recommendation === 'HOLD') return 0;
  return (analysis.recommendation === 'BUY' ? 1 : -1) * (analysis.confidence / 100);
}

export function meanOpinion(analyses: readonly Analysis[]): number {
  let sum = 0;
  let voters = 0;
  for (const analysis of analyses) {
    if (!isReport(analysis)) continue;
    sum += opinionOf(analysis);
    voters += 1;
  }
  return voters === 0 ? 0 : sum / voters;
}

export function panelOf(analyses: Analyses, without?: Analyst): Analysis[] {
  return without
    ? ANALYSTS.filter((role) => role !== without).map((role) => analyses[role])
    : [analyses.technical, analyses.onchain, analyses.sentiment, analyses.fundamental, analyses.risk];
}
