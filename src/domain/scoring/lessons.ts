import * as z from 'zod';
import type { Briefing } from '../debate/briefing.js';
import { REGIMES, type RegimeName } from '../market/snapshot.js';
import type { ExitReason, Trade } from '../records/trade.js';
import { sideSchema } from '../risk/action.js';

const FIRST_WEIGHT = 0.5;
/** How far one later result moves a weight towards 1 or 0. */
const LEARNING_RATE = 0.2;
/** A losing streak can raise a warning this far and no further. */
const MAX_WARNING_WEIGHT = 0.6;
const MIN_SHOWN_WEIGHT = 0.15;

/** What one kind of trade has taught. A repeat adds to its lesson, so a streak is still one voice. */
export const lessonSchema = z.object({
  id: z.string(),
  regime: z.enum(REGIMES),
  side: sideSchema,
  won: z.boolean(),
  /** The trades that ended this way, and the sum of their results in multiples of the risk. */
  trades: z.number(),
  sumR: z.number(),
  weight: z.number(),
  /** When the newest trade that shaped this lesson closed. */
  knownAt: z.number(),
  text: z.string(),
});
export type Lesson = z.infer<typeof lessonSchema>;

const ENDINGS: Partial<Record<ExitReason, { how: string; won: string; lost: string }>> = {
  stop: {
    how: 'at the first stop',
    won: 'The stop did its work.',
    lost: 'Check that the entry is not late and that the signal is confirmed.',
  },
  trailing_stop: {
    how: 'at the trailing stop',
    won: 'Leaving the trade to its trailing stop paid.',
    lost: 'The move began and faded: check that it has room to run.',
  },
  target: {
    how: 'at the target',
    won: 'Targets at that distance were reached.',
    lost: 'The target was too near to cover the costs.',
  },
  judge: {
    how: "on the judge's exit",
    won: 'Leaving when the case turned kept a profit.',
    lost: 'The case turned soon after entry: check that the entry reason is likely to last.',
  },
};

function signed(r: number): string {
  return `${r > 0 ? '+' : ''}${r.toFixed(1)}R`;
}

/** No symbol, date or price goes in, so a masked backtest stays masked. The whole record stands beside the lesson. */
function lessonText(lesson: Lesson, kin: readonly Lesson[]): string {
  const ending = ENDINGS[lesson.id.split('/')[2] as ExitReason];
  const trades = kin.reduce((sum, each) => sum + each.trades, 0);
  const meanR = kin.reduce((sum, each) => sum + each.sumR, 0) / trades;
  return [
    `${lesson.trades} of ${trades} ${lesson.regime} ${lesson.side} trades ${lesson.won ? 'won' : 'lost'} ${ending?.how}`,
    `(mean ${signed(lesson.sumR / lesson.trades)}; all ${trades}: ${signed(meanR)}).`,
    lesson.won ? ending?.won : `${ending?.lost} This is no reason to take the other side.`,
  ].join(' ');
}

/** A trade that a person or a fault ended teaches nothing about the decision. */
export function learnFrom(lessons: readonly Lesson[], trade: Trade): readonly Lesson[] {
  if (!ENDINGS[trade.exitReason]) return lessons;
  const { regime, side } = trade;
  const won = trade.r > 0;
  const id = `${regime}/${side}/${trade.exitReason}/${won ? 'won' : 'lost'}`;
  const isKin = (lesson: Lesson): boolean => lesson.regime === regime && lesson.side === side;

  const kin = lessons.filter(isKin).map((lesson) => {
    const weight = lesson.weight + LEARNING_RATE * ((lesson.won === won ? 1 : 0) - lesson.weight);
    const same = lesson.id === id;
    return {
      ...lesson,
      trades: lesson.trades + (same ? 1 : 0),
      sumR: lesson.sumR + (same ? trade.r : 0),
      weight: Math.round(1000 * Math.min(weight, lesson.won ? 1 : MAX_WARNING_WEIGHT)) / 1000,
      knownAt: Math.max(lesson.knownAt, trade.exitTime),
    };
  });
  if (!kin.some((lesson) => lesson.id === id)) {
    const knownAt = kin[0]?.knownAt ?? trade.exitTime;
    kin.push({ id, regime, side, won, trades: 1, sumR: trade.r, weight: FIRST_WEIGHT, knownAt, text: '' });
  }
  return [
    ...lessons.filter((lesson) => !isKin(lesson)),
    ...kin.map((each) => ({ ...each, text: lessonText(each, kin) })),
  ].sort((a, b) => b.weight - a.weight || b.trades - a.trades);
}

/** For each side, the weightiest warning and the weightiest encouragement that were known at `now`. */
export function lessonsFor(lessons: readonly Lesson[], regime: RegimeName, now: number): Briefing['lessons'] {
  const shown: Briefing['lessons'] = [];
  let filled = 0;
  for (const lesson of lessons) {
    if (lesson.regime !== regime || lesson.knownAt > now || lesson.weight < MIN_SHOWN_WEIGHT) continue;
    const seat = (lesson.side === 'long' ? 1 : 4) * (lesson.won ? 1 : 2);
    if (filled & seat) continue;
    filled |= seat;
    shown.push({ id: lesson.id, text: lesson.text, weight: lesson.weight });
  }
  return shown;
}
