import * as z from 'zod';
import type { Prediction } from '../records/prediction.js';
import type { Trade } from '../records/trade.js';
import { signOf } from '../risk/action.js';
import type { Settings } from '../settings/settings.js';
import { callTotalsSchema, countCalls, NO_CALLS } from './call-totals.js';
import { sideForgone } from './horizon.js';
import { countLead, leadTotalsSchema, NO_LEAD } from './judge-lead.js';
import { learnFrom, lessonSchema } from './lessons.js';
import { hearDecision, type ShadowTrade, shadowTradeOf, shadowTradeSchema } from './shadow-trade.js';

/** Keeps the item under 250 KB. It takes 4,000 decisions on one symbol within one horizon to get here. */
export const MAX_WAITING = 4000;

/** `forgonePct` sums the moves that `stayedOut` scored holds without a position did not take part in. */
const gateSchema = z.object({
  held: z.number(),
  stayedOut: z.number(),
  forgonePct: z.number(),
  trades: z.number(),
  savedR: z.number(),
  costR: z.number(),
});
export type GateTotals = z.infer<typeof gateSchema>;
export const NO_GATE: GateTotals = { held: 0, stayedOut: 0, forgonePct: 0, trades: 0, savedR: 0, costR: 0 };

/** `traded` says that a real or shadow trade, not the horizon, decides the outcome. */
const waitingSchema = z.object({ id: z.string(), due: z.number(), traded: z.boolean() });
export type Waiting = z.infer<typeof waitingSchema>;

/** `missingSince` is when the entry was first seen with neither a position nor a closed trade. */
const entrySchema = z.object({ id: z.string(), missingSince: z.number().nullable() });
export type OpenEntry = z.infer<typeof entrySchema>;

/**
 * One symbol's open questions and running totals. They share an item so that one conditional write both counts a
 * result and takes it off its list: a result counts only while it is listed, and so only once.
 */
export const scorebookSchema = z.object({
  waiting: z.array(waitingSchema),
  entries: z.array(entrySchema),
  shadows: z.array(shadowTradeSchema),
  decisions: z.number(),
  scored: z.number(),
  /** The newest UTC day with an equity record. */
  day: z.number(),
  calls: callTotalsSchema,
  lead: leadTotalsSchema,
  gates: z.record(z.string(), gateSchema),
  trades: z.object({ count: z.number(), wins: z.number(), sumR: z.number() }),
  lessons: z.array(lessonSchema).readonly(),
});
export type Scorebook = z.infer<typeof scorebookSchema>;

/** A result whose prediction is already written. Applied to a scorebook that has counted it, it changes nothing. */
export type ScorebookChange = (scorebook: Scorebook) => Scorebook;

export const NEW_SCOREBOOK: Scorebook = {
  waiting: [],
  entries: [],
  shadows: [],
  decisions: 0,
  scored: 0,
  day: -1,
  calls: NO_CALLS,
  lead: NO_LEAD,
  gates: {},
  trades: { count: 0, wins: 0, sumR: 0 },
  lessons: [],
};

/** Gives a new, unsaved scorebook its own copy of one gate's totals, to add to. */
function editGate(draft: Scorebook, code: string): GateTotals {
  const gate = { ...(draft.gates[code] ?? NO_GATE) };
  draft.gates = { ...draft.gates };
  draft.gates[code] = gate;
  return gate;
}

export function isListed({ waiting, entries, shadows }: Scorebook, id: string): boolean {
  const same = (item: { id: string }): boolean => item.id === id;
  return waiting.some(same) || entries.some(same) || shadows.some(same);
}

export interface Admission {
  prediction: Prediction;
  /** Null for a failed run, which is in no statistic. */
  due: number | null;
  entered: boolean;
  day: number;
}

export function admit(
  scorebook: Scorebook,
  { prediction, due, entered, day }: Admission,
  settings: Settings,
): Scorebook {
  const { id, code } = prediction;
  const next = { ...scorebook };
  if (entered) next.entries = [...scorebook.entries, { id, missingSince: null }];
  if (due === null) return next;

  if (scorebook.shadows.length > 0)
    next.shadows = scorebook.shadows.map((shadow) => hearDecision(shadow, prediction, settings));
  // A gate is charged with one trade at a time, since the symbol could have held no more than that.
  const shadow = entered || scorebook.shadows.some((open) => open.code === code) ? null : shadowTradeOf(prediction);
  if (shadow) next.shadows = [...next.shadows, shadow];
  if (prediction.action === 'hold') editGate(next, code).held++;
  next.waiting = [...scorebook.waiting, { id, due, traded: entered || shadow !== null }];
  next.decisions++;
  next.day = Math.max(scorebook.day, day);
  return next;
}

/** `prediction` is as it was stored, so whoever settles it counts the same numbers. */
export function settleCall(
  scorebook: Scorebook,
  id: string,
  prediction: Prediction | null,
  settings: Settings,
): Scorebook {
  const waiting = scorebook.waiting.filter((each) => each.id !== id);
  if (waiting.length === scorebook.waiting.length) return scorebook;
  const next = { ...scorebook };
  next.waiting = waiting;
  if (!prediction || prediction.move_pct === null) return next;
  next.scored++;
  next.calls = countCalls(scorebook.calls, prediction, prediction.move_pct);
  next.lead = countLead(scorebook.lead, prediction, prediction.move_pct, settings);
  if (prediction.action === 'hold' && !prediction.position) {
    const gate = editGate(next, prediction.code);
    gate.stayedOut++;
    gate.forgonePct += signOf(sideForgone(prediction, settings)) * prediction.move_pct;
  }
  return next;
}

/** `trade` is null for an entry that never became a position. */
export function settleEntry(scorebook: Scorebook, id: string, trade: Trade | null): Scorebook {
  const entries = scorebook.entries.filter((each) => each.id !== id);
  if (entries.length === scorebook.entries.length) return scorebook;
  if (!trade) return { ...scorebook, entries };
  const { count, wins, sumR } = scorebook.trades;
  const trades = { count: count + 1, wins: wins + (trade.r > 0 ? 1 : 0), sumR: sumR + trade.r };
  return { ...scorebook, entries, trades, lessons: learnFrom(scorebook.lessons, trade) };
}

export function markEntry(scorebook: Scorebook, entry: OpenEntry): Scorebook {
  return { ...scorebook, entries: scorebook.entries.map((each) => (each.id === entry.id ? entry : each)) };
}

export function settleShadow(scorebook: Scorebook, { id, code }: ShadowTrade, r: number): Scorebook {
  const shadows = scorebook.shadows.filter((each) => each.id !== id);
  if (shadows.length === scorebook.shadows.length) return scorebook;
  const next = { ...scorebook, shadows };
  const gate = editGate(next, code);
  gate.trades++;
  gate.savedR += Math.max(0, -r);
  gate.costR += Math.max(0, r);
  return next;
}

export function moveShadow(scorebook: Scorebook, moved: ShadowTrade): Scorebook {
  const shadows = scorebook.shadows.map((each) =>
    each.id === moved.id && each.checkedTo < moved.checkedTo ? { ...moved, ending: each.ending } : each,
  );
  return { ...scorebook, shadows };
}
