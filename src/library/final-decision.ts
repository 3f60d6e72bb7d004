import { consensusOf } from '../domain/debate/consensus.js';
import { type Analyses, isReport } from '../domain/debate/replies.js';
import { ANALYSTS } from '../domain/debate/roles.js';
import type { Language } from '../domain/settings/settings.js';
import type { FinalDecision } from './result.js';

const NO_VOTES = {
  en: 'No analyst had anything to go on, so this HOLD is no opinion. Rules cannot read a question: give them facts in `context`, such as { close: 45000, sma_50d: 42000, rsi: 65 }, or choose a model backend.',
  zh: '没有分析师获得可用数据，此 HOLD 不代表任何观点。规则无法阅读问题：请在 `context` 中给出事实，如 { close: 45000, sma_50d: 42000, rsi: 65 }，或改用模型。',
};

/** The vote, with the reasoning of those who carried it, or of everyone after a tie. Code writes it, with no call. */
export function finalDecision(analyses: Analyses, language: Language): FinalDecision {
  const { recommendation, votes, confidence } = consensusOf(Object.values(analyses));
  const reports = ANALYSTS.flatMap((role) => (isReport(analyses[role]) ? { role, ...analyses[role] } : []));
  const tied = Object.values(votes).filter((count) => count >= votes[recommendation]).length > 1;
  const tally =
    language === 'zh'
      ? tied
        ? '票数持平，因此为 HOLD。'
        : `${reports.length} 位分析师中有 ${votes[recommendation]} 位投 ${recommendation}。`
      : tied
        ? 'The vote is tied, which is a HOLD.'
        : `${votes[recommendation]} of ${reports.length} analysts vote ${recommendation}.`;
  const reasons = reports
    .filter((report) => tied || report.recommendation === recommendation)
    .map(({ role, reasoning }) => `${role}: ${reasoning.replace(/\s+/g, ' ')}`);
  return {
    recommendation,
    vote_count: votes,
    average_confidence: confidence,
    final_reasoning: reports.length === 0 ? NO_VOTES[language] : [tally, ...reasons].join('\n'),
  };
}
