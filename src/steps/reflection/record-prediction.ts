import { rulesVerdict } from '../../agents/rules/committee.js';
import { roundedProfitOf } from '../../domain/account/ledger.js';
import { isReport, type Verdict } from '../../domain/debate/replies.js';
import { ANALYSTS } from '../../domain/debate/roles.js';
import { type Decision, decisionKey } from '../../domain/records/decision.js';
import type { Prediction } from '../../domain/records/prediction.js';
import { dueTime } from '../../domain/scoring/horizon.js';
import { mayHaveEntered, predictionOf } from '../../domain/scoring/prediction-of.js';
import { admit, isListed, MAX_WAITING, NEW_SCOREBOOK } from '../../domain/scoring/scorebook.js';
import type { Settings } from '../../domain/settings/settings.js';
import { DAY_MS } from '../../domain/time.js';
import { PREDICTIONS } from '../../ports/collections.js';
import { ABSENT } from '../../ports/store.js';
import { updateItem } from '../../ports/update-item.js';
import type { Core } from '../context.js';
import { readAccount } from '../trading/account-item.js';
import { DAILY_MARKS, SCOREBOOKS } from './collections.js';

function onlyRulesSpoke({ verdict, bull, bear, analysts, guests, firstAnalysts }: Decision): boolean {
  if (verdict?.speaker !== 'rules' || guests.length > 0 || firstAnalysts || !analysts) return false;
  if ((bull && bull.speaker !== 'rules') || (bear && bear.speaker !== 'rules')) return false;
  for (const role of ANALYSTS) {
    const analysis = analysts[role];
    if (isReport(analysis) ? analysis.speaker !== 'rules' : analysis.failed) return false;
  }
  return true;
}

function shadowVerdict(decision: Decision, settings: Settings): Verdict | null {
  const { verdict, briefing, status } = decision;
  if (!verdict || !briefing || status === 'failed') return null;
  return onlyRulesSpoke(decision) ? verdict : rulesVerdict(settings, briefing);
}

async function markDay({ store }: Core, { time, symbol }: Prediction, price: number, day: number): Promise<void> {
  const account = await readAccount(store);
  const mark = { time, symbol, price, profit: roundedProfitOf(account) };
  await store.set(DAILY_MARKS, `${String(day).padStart(6, '0')}#${symbol}`, mark);
}

/** Stores a decision's prediction and lists it for scoring. However often it runs, the prediction counts once. */
export async function recordPrediction(core: Core, decision: Decision): Promise<void> {
  const { store, settings } = core;
  const { id, symbol, briefing } = decision;
  const key = decisionKey(id);
  const entered = mayHaveEntered(decision);

  // The scorebook is read first. A result is written to its prediction before it leaves the scorebook, so a prediction
  // that is untouched now and was not listed then has never been counted. If the scorebook moved, this runs again.
  await updateItem(store, SCOREBOOKS, symbol, NEW_SCOREBOOK, async (scorebook) => {
    let prediction = predictionOf(decision, shadowVerdict(decision, settings), settings);
    if (scorebook.waiting.length >= MAX_WAITING && !entered)
      prediction = { ...prediction, actual_outcome: 'void', pnl: '0' };
    if (!(await store.put(PREDICTIONS, key, prediction, ABSENT))) {
      const stored = await store.get(PREDICTIONS, key);
      if (!stored || isListed(scorebook, id)) return scorebook;
      prediction = stored.value;
    }
    if (prediction.actual_outcome !== 'pending' || prediction.move_pct !== null) return scorebook;

    const day = Math.floor(prediction.time / DAY_MS);
    const scorable = briefing !== null && prediction.status !== 'failed';
    // A symbol that was only asked about is no part of buy and hold.
    if (scorable && day > scorebook.day && settings.symbols.includes(symbol))
      await markDay(core, prediction, briefing.price, day);
    const due = scorable ? dueTime(prediction.time, briefing.snapshot.timeframe, settings) : null;
    return admit(scorebook, { prediction, due, entered, day }, settings);
  });
}
