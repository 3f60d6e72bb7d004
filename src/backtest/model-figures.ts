import { type Decimal, toDecimal } from '../domain/decimal.js';
import { round } from '../domain/market/window-facts.js';
import { modelChoices } from '../domain/models/choice.js';
import type { Settings } from '../domain/settings/settings.js';
import { DAY_MS } from '../domain/time.js';
import type { Backtest } from './run-backtest.js';

const MONTH_MS = (365 * DAY_MS) / 12;

export interface ModelFigures {
  speakers: string[];
  calls: number;
  costUsd: Decimal;
  monthlyCostUsd: number;
  unusablePct: number;
  /** The share of bull's and bear's arguments that failed the fact check. Null when no model argued. */
  falseCitationPct: number | null;
  meanLatencyMs: number;
}

export function speakersOf(settings: Settings): string[] {
  return [...new Set(Object.values(modelChoices(settings)).map(({ speaker }) => speaker))];
}

/** Until when some model may know what happened. `unknown` when one has no stated cutoff, and null with no model. */
export function knowledgeEnd(settings: Settings): number | 'unknown' | null {
  const cutoffs = Object.values(modelChoices(settings)).map(({ trainingCutoff }) => trainingCutoff);
  if (cutoffs.length === 0) return null;
  if (cutoffs.includes(null)) return 'unknown';
  return Math.max(...cutoffs.map((date) => Date.parse(date as string))) + DAY_MS;
}

export function modelFiguresOf({ replay, period, tally }: Backtest): ModelFigures | null {
  const speakers = speakersOf(replay.settings);
  if (speakers.length === 0) return null;
  return {
    speakers,
    calls: tally.calls,
    costUsd: toDecimal(tally.costUsd),
    monthlyCostUsd: round((tally.costUsd.toNumber() * MONTH_MS) / (period.end - period.start), 1e4),
    unusablePct: round((100 * tally.unusable) / Math.max(1, tally.calls), 100),
    falseCitationPct: tally.arguments === 0 ? null : round((100 * tally.unverified) / tally.arguments, 100),
    meanLatencyMs: Math.round(tally.latencyMs / Math.max(1, tally.replies)),
  };
}
