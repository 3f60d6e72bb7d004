import type { Briefing, Hearing } from '../../domain/debate/briefing.js';
import { isReport, type Verdict } from '../../domain/debate/replies.js';
import type { Settings } from '../../domain/settings/settings.js';
import { gapPct, level, signed } from './figures.js';
import { JUDGE_WORDS, type JudgeWords } from './judge-words.js';
import { SPEAKER } from './rule.js';
import { type Ruling, rulingOf } from './ruling.js';
import { trendLine } from './trend.js';

/** The daily trend changes slowly, and the schedule and the monitor watch in between. */
const REVIEW_HOURS = 24;

function riskStep(words: JudgeWords, { price, position, snapshot }: Briefing, { target }: Ruling): string {
  if (target !== null) {
    return words.entryRisk(level(target), signed(gapPct(target, price)), level(snapshot.facts.atr ?? 0));
  }
  if (!position) return words.noRisk;
  return words.positionRisk(level(position.entryPrice), level(position.stop), signed(gapPct(position.stop, price)));
}

function riskLevel({ snapshot: { regime, facts } }: Briefing): Verdict['risk_level'] {
  if (regime.name === 'VOLATILE') return 'HIGH';
  return (facts.volatility_ratio ?? 1) < 1 ? 'LOW' : 'MEDIUM';
}

export function judge(settings: Settings, briefing: Briefing, hearing: Hearing): Verdict {
  const words = JUDGE_WORDS[settings.language];
  const ruling = rulingOf(settings, briefing, hearing);
  const { signal, confidence, target, trend } = ruling;
  const { regime, facts } = briefing.snapshot;
  const { technical } = hearing.analyses;
  const { BUY, SELL, HOLD } = hearing.consensus.votes;
  const [lesson] = briefing.lessons;
  const linePrice = trendLine(facts);
  const line = linePrice === undefined ? '?' : level(linePrice);
  const reason = words.grounds[ruling.ground](trend, line);
  const votes = words.votes(BUY, SELL, HOLD, signed(Math.round(100 * ruling.mood)));
  return {
    steps: {
      trend: linePrice === undefined ? words.noTrendLine(regime.name) : words.trend(regime.name, trend, line),
      entry_signal: isReport(technical)
        ? words.technical(technical.recommendation, technical.confidence)
        : words.noTechnical,
      sentiment_check: hearing.debate ? votes + hearing.debate.summary.text : votes.trimEnd(),
      lesson_match: lesson ? words.lessons(briefing.lessons.length, lesson.text) : words.noLessons,
      risk_calculation: riskStep(words, briefing, ruling),
      decision: words.decision(signal, confidence) + reason,
    },
    signal,
    confidence,
    target,
    reason,
    risk_level: riskLevel(briefing),
    next_review_hours: REVIEW_HOURS,
    speaker: SPEAKER,
  };
}
