import type { Headline } from '../market/history.js';
import type { Settings } from '../settings/settings.js';
import { MINUTE_MS } from '../time.js';
import type { Sighting } from './watch.js';

/** Events that can change a thesis within the hour. Reports of price moves are left to the price triggers. */
const EVENTS: Record<string, RegExp> = {
  'a hack': /\b(hack(s|ed)?|exploit(s|ed)?|drained|stolen|security breach|51% attack)\b|黑客|被盗|遭攻击/i,
  'an insolvency': /\b(bankrupt(cy)?|insolven(t|cy)|chapter 11)\b|破产|资不抵债/i,
  'a halt':
    /\b(outage|(halt|suspend|pause|freeze)(s|d|ed)? (\w+ ){0,2}(withdrawals|trading|block production))\b|暂停提[币现]|宕机/i,
  'a lost peg': /\b(de-?peg(s|ged)?|los(es|t) (its )?(dollar )?peg)\b|脱锚/i,
  'a ban': /\b(bans?|banned|outlaw(s|ed))\b|禁止|禁令/i,
  'a delisting': /\bdelist(s|ed|ing)?\b|下架/i,
  "a regulator's ruling":
    /\b(sec|cftc|doj)\b.{0,40}\b(approves|rejects|denies|sues|charges)\b|(批准|拒绝).{0,20}ETF|起诉/i,
};

const SPECULATION = /[?？]|\b(could|might|would|if|rumou?rs?|anniversary|years? (ago|after|later))\b|或将|传闻/i;

/**
 * Major news is one kind of event, reported within the time span by enough different outlets. `headlines` are the
 * symbol's relevant ones. No headline enters the trigger, because the function that opens a run holds exchange keys.
 */
export function sightMajorNews(
  { triggers }: Settings,
  symbol: string,
  headlines: readonly Headline[],
  now: number,
): Sighting[] {
  const { minSources, withinMinutes } = triggers.majorNews;
  // An empty list may be a dead feed, which is no sign that a story is over.
  if (headlines.length === 0) return [];
  const recent = headlines.filter(
    ({ time, title }) => now - time <= withinMinutes * MINUTE_MS && !SPECULATION.test(title),
  );
  const seen = { kind: 'major_news', symbol } as const;
  for (const [event, pattern] of Object.entries(EVENTS)) {
    const outlets = new Set(
      recent.filter(({ title }) => pattern.test(title)).map(({ source }) => source.toLowerCase()),
    );
    if (outlets.size < minSources) continue;
    const question = (): string =>
      `The headlines of the last ${withinMinutes} minutes report ${event}. Does it change the case?`;
    return [{ ...seen, crossing: { mark: event, question } }];
  }
  return [{ ...seen, crossing: null }];
}
