import * as z from 'zod';
import type { Call, Prediction } from '../records/prediction.js';
import { signOf } from '../risk/action.js';
import type { Settings } from '../settings/settings.js';
import { DAY_MS } from '../time.js';

export const RIVALS = ['vote', 'rules'] as const;
export type Rival = (typeof RIVALS)[number];

const MAX_PERIODS = 64;
const MIN_PERIODS = 8;
const Z_95 = 1.96;

const periodSchema = z.object({ index: z.number(), calls: z.number(), vote: z.number(), rules: z.number() });
type Period = z.infer<typeof periodSchema>;

/**
 * The judge's lead over each shadow, in basis points, summed by calendar period. Calls within a period overlap and
 * symbols move together, so a period, not a call, is one piece of evidence. Periods double in length to stay few.
 */
export const leadTotalsSchema = z.object({ days: z.number(), periods: z.array(periodSchema) });
export type LeadTotals = z.infer<typeof leadTotalsSchema>;

export const NO_LEAD: LeadTotals = { days: 7, periods: [] };

function joined(a: Period, b: Period): Period {
  return { index: a.index, calls: a.calls + b.calls, vote: a.vote + b.vote, rules: a.rules + b.rules };
}

/** Lengths are a week times a power of two and start at the epoch, so shorter periods nest in longer ones. */
function regrouped(totals: readonly LeadTotals[], days: number): LeadTotals {
  const periods = new Map<number, Period>();
  for (const each of totals) {
    for (const period of each.periods) {
      const index = Math.floor((period.index * each.days) / days);
      const known = periods.get(index);
      periods.set(index, known ? joined(known, period) : { ...period, index });
    }
  }
  return { days, periods: [...periods.values()] };
}

/** The position a call asks for. HOLD keeps what is open, and on spot SELL can only be out of the market. */
function stance({ signal }: Call, { position }: Prediction, settings: Settings): number {
  if (signal === 'HOLD') return position ? signOf(position) : 0;
  if (signal === 'BUY') return 1;
  return settings.exchange.market === 'perpetual' ? -1 : 0;
}

export function countLead(totals: LeadTotals, prediction: Prediction, movePct: number, settings: Settings): LeadTotals {
  const { judge, vote, rules } = prediction.calls;
  if (!judge || !vote || !rules) return totals;
  const own = stance(judge, prediction, settings);
  // Weeks are too short to be independent when each call looks days ahead.
  let days = totals.days;
  while (days * 24 < 7 * settings.scoring.horizonHours) days *= 2;
  const period = {
    index: Math.floor(prediction.time / (days * DAY_MS)),
    calls: 1,
    vote: 100 * movePct * (own - stance(vote, prediction, settings)),
    rules: 100 * movePct * (own - stance(rules, prediction, settings)),
  };
  const last = totals.periods.at(-1);
  if (days === totals.days && last?.index === period.index) {
    const periods = totals.periods.slice();
    periods[periods.length - 1] = joined(last, period);
    return { days, periods };
  }
  const next = regrouped([totals, { days, periods: [period] }], days);
  return next.periods.length > MAX_PERIODS ? regrouped([next], 2 * days) : next;
}

export interface Lead {
  rival: Rival;
  calls: number;
  periods: number;
  periodDays: number;
  /** The judge's mean lead a call, before trading costs. */
  leadBps: number;
  /** Luck alone stays within this, either way, 95 times in 100. */
  luckBps: number;
  finding: 'too_early' | 'same' | 'could_be_luck' | 'ahead' | 'behind';
}

/** Without skill each period's lead is as likely to have the other sign, which gives the spread of their sum. */
export function leadOver(rival: Rival, totals: readonly LeadTotals[]): Lead {
  const { days, periods } = regrouped(totals, Math.max(NO_LEAD.days, ...totals.map((each) => each.days)));
  const sumOf = (value: (period: Period) => number): number => periods.reduce((sum, each) => sum + value(each), 0);
  const calls = sumOf((period) => period.calls);
  const leadBps = sumOf((period) => period[rival]) / Math.max(1, calls);
  const luckBps = (Z_95 * Math.sqrt(sumOf((period) => period[rival] ** 2))) / Math.max(1, calls);
  let finding: Lead['finding'] = leadBps > 0 ? 'ahead' : 'behind';
  if (calls > 0 && luckBps === 0) finding = 'same';
  else if (periods.length < MIN_PERIODS) finding = 'too_early';
  else if (Math.abs(leadBps) <= luckBps) finding = 'could_be_luck';
  return { rival, calls, periods: periods.length, periodDays: days, leadBps, luckBps, finding };
}

export function leadSentence({ rival, calls, periods, leadBps, luckBps, finding }: Lead): string {
  const name = rival === 'vote' ? "the analysts' vote" : 'rules';
  if (calls === 0) return `No call has been scored against ${name} yet.`;
  if (finding === 'same') return `The judge and ${name} have asked for the same position on every scored call.`;
  const gap = `The judge ${leadBps < 0 ? 'trails' : 'leads'} ${name} by ${Math.abs(leadBps).toFixed(1)} bps a call`;
  if (finding === 'too_early') return `${gap}. Too early to tell from luck: ${periods} of ${MIN_PERIODS} periods.`;
  const luck = `luck alone reaches ±${luckBps.toFixed(1)}`;
  return finding === 'could_be_luck'
    ? `${gap}. That could be luck: ${luck}.`
    : `${gap}. That is unlikely to be luck: ${luck}.`;
}
