import { rulesVerdict } from '../../agents/rules/committee.js';
import { roundedProfitOf } from '../../domain/account/ledger.js';
import { isReport, type Verdict } from '../../domain/debate/replies.js';
import { ANALYSTS } from '../../domain/debate/roles.js';
import { BusyError } from '../../domain/errors.js';
import { type Decision, decisionKey } from '../../domain/records/decision.js';
import type { Prediction } from '../../domain/records/prediction.js';
import { dueTime } from '../../domain/scoring/horizon.js';
import { mayHaveEntered, predictionOf } from '../../domain/scoring/prediction-of.js';
import { admit, isListed, MAX_WAITING, NEW_SCOREBOOK } from '../../domain/scoring/scorebook.js';
import type { Settings } from '../../domain/settings/settings.js';
import { DAY_MS } from '../../domain/time.js';
import { PREDICTIONS } from '../../ports/collections.js';
import { ABSENT } from '../../ports/store.js';
import type { Core } from '../context.js';
import { readAccount } from '../trading/account-item.js';
import { DAILY_MARKS, SCOREBOOKS } from './collections.js';

const MAX_ATTEMPTS = 200;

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

  for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
    // The book is read first. A result is written to its prediction before it leaves the book, so a prediction that
    // is untouched now and was not listed then has never been counted; and the write below fails if the book moved.
    const entry = await store.get(SCOREBOOKS, symbol);
    const book = entry ? entry.value : NEW_SCOREBOOK;
    let prediction = predictionOf(decision, shadowVerdict(decision, settings), settings);
    if (book.waiting.length >= MAX_WAITING && !entered)
      prediction = { ...prediction, actual_outcome: 'void', pnl: '0' };
    if (!(await store.put(PREDICTIONS, key, prediction, ABSENT))) {
      const stored = await store.get(PREDICTIONS, key);
      if (!stored || isListed(book, id)) return;
      prediction = stored.value;
    }
    if (prediction.actual_outcome !== 'pending' || prediction.move_pct !== null) return;

    const day = Math.floor(prediction.time / DAY_MS);
    const scorable = briefing !== null && prediction.status !== 'failed';
    // A symbol that was only asked about is no part of buy and hold.
    if (scorable && day > book.day && settings.symbols.includes(symbol))
      await markDay(core, prediction, briefing.price, day);
    const due = scorable ? dueTime(prediction.time, briefing.snapshot.timeframe, settings) : null;
    const next = admit(book, { prediction, due, entered, day }, settings);
    if (await store.put(SCOREBOOKS, symbol, next, entry ? entry.version : ABSENT)) return;
  }
  throw new BusyError(`Too many writers are changing the scores of ${symbol}. Try again.`);
}
