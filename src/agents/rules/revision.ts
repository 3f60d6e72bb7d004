import { type Analyses, type Analysis, isReport } from '../../domain/debate/replies.js';
import type { Analyst } from '../../domain/debate/roles.js';
import type { Language } from '../../domain/settings/settings.js';
import { callOf } from './analysts.js';
import { signed } from './figures.js';
import { meanOpinion, opinionOf, panelOf } from './opinion.js';
import { SPEAKER } from './rule.js';

/** An analyst's own evidence outweighs the room's, so that revision cannot turn into herding. */
const OWN_SHARE = 0.7;

export function revise(language: Language, role: Analyst, analyses: Analyses): Analysis {
  const own = analyses[role];
  const others = panelOf(analyses, role).filter(isReport);
  if (!isReport(own) || others.length === 0) return own;

  const room = meanOpinion(others);
  const first = typeof own.metadata.score === 'number' ? own.metadata.score : opinionOf(own);
  const score = OWN_SHARE * first + (1 - OWN_SHARE) * room;
  const { recommendation, confidence } = callOf(score);
  const kept = recommendation === own.recommendation;
  const lean = signed(100 * room);
  const answer =
    language === 'zh'
      ? `其他分析师的平均倾向为 ${lean}（-100 至 100），${kept ? `我维持 ${recommendation}` : `我将 ${own.recommendation} 修正为 ${recommendation}`}。`
      : ` The others lean ${lean} on a scale of -100 to 100, and ${kept ? `I keep my ${recommendation}` : `I revise ${own.recommendation} to ${recommendation}`}.`;
  return {
    ...own,
    recommendation,
    confidence,
    reasoning: own.reasoning + answer,
    metadata: { ...own.metadata, score: Math.round(100 * score) / 100 + 0 },
    speaker: SPEAKER,
  };
}
