import type { Settings } from '../settings/settings.js';
import { isoTime, MINUTE_MS } from '../time.js';
import { windowsBetween } from './schedule.js';
import { staggerMs } from './stagger.js';
import type { TriggerKind } from './trigger.js';
import type { Sighting } from './watch.js';

/** A scheduled run this close to a review takes its place. */
export const NEAR_MS = 15 * MINUTE_MS;

export interface Review {
  dueAt: number;
  /** What started the run whose judge asked for the review. */
  trigger: TriggerKind;
}

/** An open position is reviewed for as long as the judge asks. Without one, a review leads to no further review. */
export function sightReview(
  settings: Settings,
  symbol: string,
  review: Review,
  held: boolean,
  now: number,
): Sighting[] {
  if (review.dueAt > now || (!held && review.trigger === 'review_due')) return [];
  const turn = now - settings.symbols.indexOf(symbol) * staggerMs(settings);
  if (windowsBetween(settings.schedule, turn - NEAR_MS, turn + NEAR_MS).length > 0) return [];
  // A window that came after the due time has looked at a flat symbol already, even if it skipped the debate.
  if (!held && windowsBetween(settings.schedule, review.dueAt - NEAR_MS, now).length > 0) return [];
  const question = (): string => `The last verdict asked for a review at ${isoTime(review.dueAt)}.`;
  return [{ kind: 'review_due', symbol, crossing: { mark: String(review.dueAt), question } }];
}
