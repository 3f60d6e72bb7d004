import { plain } from '../cli/output.js';
import { type Analysis, isReport } from '../domain/debate/replies.js';
import { ANALYSTS } from '../domain/debate/roles.js';
import type { AnalysisResult } from './result.js';

function voteText(first: Analysis, last: Analysis): string {
  if (!isReport(last)) return `absent: ${last.absent}`;
  const changed = isReport(first) && first.recommendation !== last.recommendation;
  return `${last.recommendation.padEnd(4)} ${last.confidence}${changed ? `, was ${first.recommendation}` : ''} (${last.speaker})`;
}

/** The result for a terminal. Whatever a model wrote is stripped of escape codes. */
export function decisionText({
  phase_1_analyses: first,
  phase_3_debate: debate,
  phase_4_decision,
  usage,
}: AnalysisResult): string {
  const { recommendation, vote_count: votes, average_confidence, final_reasoning } = phase_4_decision;
  const last = debate?.revised_analyses ?? first;
  return [
    `Decision: ${recommendation}, average confidence ${average_confidence}`,
    `Votes: BUY ${votes.BUY}, SELL ${votes.SELL}, HOLD ${votes.HOLD}`,
    ...ANALYSTS.map((role) => `  ${role.padEnd(12)}${voteText(first[role], last[role])}`),
    ...(debate?.summary ? [`Debate: ${debate.summary}`] : []),
    '',
    ...final_reasoning.split('\n'),
    ...(usage.calls > 0 ? ['', `${usage.calls} model calls, $${Number(usage.costUsd).toFixed(4)}`] : []),
  ]
    .map(plain)
    .join('\n');
}
