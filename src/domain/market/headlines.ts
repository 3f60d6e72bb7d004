import { DAY_MS } from '../time.js';
import { countWhile } from './count-while.js';
import { isWeighty, relevanceFor, toneOf } from './headline-words.js';
import type { Headline } from './history.js';
import { splitSymbol } from './instrument.js';
import { round } from './window-facts.js';

export interface News {
  /** Best first. */
  headlines: Headline[];
  /** Distinct relevant headlines, before trimming. */
  count: number;
  /** Their mean tone. */
  tone: number;
  /** The time of the newest headline on any subject. */
  knownAt: number;
}

interface Story {
  headline: Headline;
  key: string;
  tone: number;
  /** Grows with time, so that ranks hold whenever they are compared. */
  rank: number;
  shown?: { headline: Headline; words: Set<string> };
}

export const NEWS_WINDOW_MS = DAY_MS;
const MAX_TITLE = 160;
const MAX_SOURCE = 40;
const SAME_STORY_SHARE = 0.6;
const ENTITIES: Record<string, string> = { amp: '&', quot: '"', apos: "'", lt: '<', gt: '>', nbsp: ' ' };

function tidy(text: string, limit: number): string {
  const line = text
    .slice(0, limit * 4)
    .replace(/&(?:#(\d{1,5})|#x([\da-f]{1,4})|(\w{2,4}));/gi, (whole, decimal, hex, name) =>
      name ? (ENTITIES[name] ?? whole) : String.fromCharCode(decimal ? Number(decimal) : Number.parseInt(hex, 16)),
    )
    .replace(/[\s\p{Cc}\p{Cf}\p{Cs}]{2,}|[^ \P{White_Space}]|[\p{Cc}\p{Cf}\p{Cs}]/gu, ' ')
    .trim();
  return line.length > limit ? `${line.slice(0, limit - 1).replace(/\p{Cs}$/u, '')}…` : line;
}

/** One short line of plain text, whatever the feed sent. */
export function tidyHeadline({ time, title, source }: Headline): Headline {
  return { time, title: tidy(title, MAX_TITLE), source: tidy(source, MAX_SOURCE) };
}

function storyOf(headline: Headline, relevance: number): Story {
  const { title, time } = headline;
  const key = title.toLowerCase().replace(/&#?\w{2,5};|[^a-z\d\u00c0-\u1fff\u3040-\ud7ff]+/g, '');
  // Naming the coin is worth half a day of freshness, and reporting an event a quarter.
  return { headline, key, tone: toneOf(title), rank: time / DAY_MS + relevance / 2 + (isWeighty(title) ? 0.25 : 0) };
}

function shownOf(story: Story): NonNullable<Story['shown']> {
  if (story.shown) return story.shown;
  const headline = tidyHeadline(story.headline);
  story.shown = { headline, words: new Set(headline.title.toLowerCase().match(/[a-z\d]{3,}|\d+|[\u3040-\ud7ff]/g)) };
  return story.shown;
}

function isRetold(a: Story, b: Story): boolean {
  if (a.tone !== b.tone) return false;
  const [ours, theirs] = [shownOf(a).words, shownOf(b).words];
  let shared = 0;
  for (const word of ours) if (theirs.has(word)) shared++;
  return shared > SAME_STORY_SHARE * (ours.size + theirs.size - shared);
}

function best(stories: Story[], limit: number): Headline[] {
  const chosen: Story[] = [];
  for (const story of stories.sort((a, b) => b.rank - a.rank)) {
    if (chosen.length === limit) break;
    if (!chosen.some((other) => isRetold(story, other))) chosen.push(story);
  }
  return chosen.map((story) => shownOf(story).headline);
}

/**
 * The news of the 24 hours up to a time, from headlines that are oldest first. Null when there is none on any subject,
 * which means a silent feed and not a quiet day. Each headline is weighed once, when it is first needed.
 */
export function newsReader(headlines: Headline[], symbol: string, limit: number): (at: number) => News | null {
  const stories = new Array<Story | null>(headlines.length);
  let relevanceOf: ((title: string) => number) | undefined;
  return (at) => {
    const start = countWhile(headlines, ({ time }) => time <= at - NEWS_WINDOW_MS);
    const end = countWhile(headlines, ({ time }) => time <= at);
    if (start === end) return null;
    relevanceOf ??= relevanceFor(splitSymbol(symbol).base);
    const distinct = new Map<string, Story>();
    let tone = 0;
    for (let index = start; index < end; index++) {
      let story = stories[index];
      if (story === undefined) {
        const headline = headlines[index] as Headline;
        const relevance = relevanceOf(headline.title);
        story = relevance > 0 ? storyOf(headline, relevance) : null;
        stories[index] = story;
      }
      if (!story || distinct.has(story.key)) continue;
      distinct.set(story.key, story);
      tone += story.tone;
    }
    return {
      headlines: best([...distinct.values()], limit),
      count: distinct.size,
      tone: distinct.size ? round(tone / distinct.size, 100) : 0,
      knownAt: (headlines[end - 1] as Headline).time,
    };
  };
}
