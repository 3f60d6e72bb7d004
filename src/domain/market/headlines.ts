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
  /** Shared by the headlines with the same words. It holds the number of the last reading that counted one of them. */
  twins: { countedIn: number };
  relevance: number;
  tone: number;
  rank?: number;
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

/** Grows with time, so it never needs working out again. Naming the coin is worth half a day, an event a quarter. */
function rankOf(story: Story): number {
  const { title, time } = story.headline;
  story.rank ??= time / DAY_MS + story.relevance / 2 + (isWeighty(title.toLowerCase()) ? 0.25 : 0);
  return story.rank;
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
  for (const story of stories.reverse().sort((a, b) => rankOf(b) - rankOf(a))) {
    if (chosen.length === limit) break;
    if (!chosen.some((other) => isRetold(story, other))) chosen.push(story);
  }
  return chosen.map((story) => shownOf(story).headline);
}

/** Null for a headline that is not about the symbol. */
function storyMaker(symbol: string): (headline: Headline) => Story | null {
  const relevanceOf = relevanceFor(splitSymbol(symbol).base);
  const seen = new Map<string, Story['twins']>();
  return (headline) => {
    const lower = headline.title.toLowerCase();
    const relevance = relevanceOf(headline.title, lower);
    if (relevance === 0) return null;
    const words = lower.replace(/&#?\w{2,5};|[^ a-z\d\u00c0-\u1fff\u3040-\ud7ff]/g, '');
    const twins = seen.get(words) ?? { countedIn: 0 };
    seen.set(words, twins);
    return { headline, twins, relevance, tone: toneOf(lower) };
  };
}

/**
 * The news of the 24 hours up to a time, from headlines that are oldest first. Null when there is none on any subject,
 * which means a silent feed and not a quiet day. Each headline is weighed once, when it is first needed.
 */
export function newsReader(headlines: Headline[], symbol: string, limit: number): (at: number) => News | null {
  const stories = new Array<Story | null | undefined>(headlines.length);
  let storyOf: ReturnType<typeof storyMaker> | undefined;
  let readings = 0;
  return (at) => {
    const end = countWhile(headlines, ({ time }) => time <= at);
    const start = countWhile(headlines, ({ time }) => time <= at - NEWS_WINDOW_MS, end);
    if (start === end) return null;
    storyOf ??= storyMaker(symbol);
    readings++;
    const distinct: Story[] = [];
    let tone = 0;
    for (let index = start; index < end; index++) {
      if (stories[index] === undefined) stories[index] = storyOf(headlines[index] as Headline);
      const story = stories[index];
      if (!story || story.twins.countedIn === readings) continue;
      story.twins.countedIn = readings;
      distinct.push(story);
      tone += story.tone;
    }
    return {
      count: distinct.length,
      tone: distinct.length ? round(tone / distinct.length, 100) : 0,
      headlines: limit > 0 ? best(distinct, limit) : [],
      knownAt: (headlines[end - 1] as Headline).time,
    };
  };
}
