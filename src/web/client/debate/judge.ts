import type { Verdict } from '../../../domain/debate/replies.js';
import type { Decision } from '../../../domain/records/decision.js';
import { type Child, el } from '../dom.js';
import { fixed, price, words } from '../format.js';
import { card, disclosure, pairs, prose } from '../widgets.js';

const STEPS: Record<keyof Verdict['steps'], string> = {
  trend: 'Trend',
  entry_signal: 'Entry signal',
  sentiment_check: 'Sentiment check',
  lesson_match: 'Lesson match',
  risk_calculation: 'Risk calculation',
  decision: 'Decision',
};

export function judgeCard({ verdict, briefing }: Decision): Child {
  if (!verdict) return null;
  const steps = (Object.keys(STEPS) as (keyof typeof STEPS)[]).map((step) =>
    el('li', '', el('strong', '', STEPS[step]), prose(verdict.steps[step])),
  );
  const lessons = briefing?.lessons ?? [];
  return card(
    'Judge',
    el('span', 'muted', verdict.speaker),
    el('ol', 'ruling', steps),
    pairs([
      ['Target', price(verdict.target)],
      ['Risk level', words(verdict.risk_level)],
      ['Next review', `in ${verdict.next_review_hours} hours`],
    ]),
    lessons.length > 0 &&
      disclosure(
        'lessons',
        `Lessons shown to the judge (${lessons.length})`,
        lessons.map(({ text, weight }) => prose(`${text} Weight ${fixed(weight, 2)}.`)),
      ),
  );
}
