import type { Briefing, Hearing } from '../../domain/debate/briefing.js';
import type { Signal } from '../../domain/debate/roles.js';
import { signOf } from '../../domain/risk/action.js';
import type { Settings } from '../../domain/settings/settings.js';
import { meanOpinion, panelOf } from './opinion.js';
import { clip } from './rule.js';
import { type Setup, setupOf } from './setups.js';
import { trendOf } from './trend.js';

export type Ground =
  Setup['ground'] | 'trend_broken' | 'committee_turned' | 'keep_position' | 'no_trend' | 'downtrend_on_spot' | 'vetoed';

export interface Ruling {
  ground: Ground;
  signal: Signal;
  confidence: number;
  target: number | null;
  /** 1 above the trend line, -1 below it. */
  trend: number;
  /** All that was heard, from -1 (bearish) to 1 (bullish). */
  mood: number;
}

/** How far the committee must lean against a trade to stop its entry, and to end it. */
const VETO_FROM = 0.1;
const EXIT_FROM = 0.5;
/** Rules never claim the table's top tier, whose tight stop the noise would take. */
const MOST_CONFIDENCE = 80;

/** The analysts and guests count for one half, and the fact-checked debate for the other. */
function moodOf({ analyses, guests, debate }: Hearing): number {
  const panel = panelOf(analyses);
  const votes = meanOpinion(guests.length === 0 ? panel : [...panel, ...guests]);
  return debate ? (votes + debate.summary.netSentiment / 100) / 2 : votes;
}

/** From -1 to 1: what earlier trades on this side taught. It moves confidence, and never the direction. */
function experienceOf({ lessons }: Briefing, direction: number): number {
  const side = direction > 0 ? '/long/' : '/short/';
  let sum = 0;
  for (const { id, weight } of lessons) if (id.includes(side)) sum += id.endsWith('/won') ? weight : -weight;
  return clip(sum);
}

function signalOf(direction: number): Signal {
  return direction > 0 ? 'BUY' : 'SELL';
}

/** The judge's decision, before it is put into words. */
export function rulingOf(settings: Settings, briefing: Briefing, hearing: Hearing): Ruling {
  const trend = trendOf(briefing.snapshot.facts);
  const mood = moodOf(hearing);
  const ruling = (ground: Ground, signal: Signal, confidence: number, target: number | null = null): Ruling => ({
    ground,
    signal,
    confidence: Math.round(confidence),
    target,
    trend,
    mood,
  });

  if (briefing.position) {
    const side = signOf(briefing.position.side);
    if (trend === -side) return ruling('trend_broken', signalOf(-side), 65 - 15 * side * mood);
    if (side * mood <= -EXIT_FROM) return ruling('committee_turned', signalOf(-side), 50 - 20 * side * mood);
    return ruling('keep_position', 'HOLD', 60 + 20 * side * mood);
  }
  if (trend === 0) return ruling('no_trend', 'HOLD', 50);
  if (trend < 0 && settings.exchange.market === 'spot') return ruling('downtrend_on_spot', 'HOLD', 60 - 20 * mood);

  const backing = trend * mood;
  const confidence = Math.round(Math.min(MOST_CONFIDENCE, 65 + 15 * backing + 5 * experienceOf(briefing, trend)));
  const { ground, target } = setupOf(settings, briefing, trend, confidence);
  if (target === null) return ruling(ground, 'HOLD', 55 - 10 * backing);
  if (backing <= -VETO_FROM) return ruling('vetoed', 'HOLD', 55 - 20 * backing);
  return ruling(ground, signalOf(trend), confidence, target);
}
