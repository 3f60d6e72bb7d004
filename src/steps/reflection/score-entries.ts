import { decisionKey } from '../../domain/records/decision.js';
import { markEntry, type OpenEntry, type ScorebookChange, settleEntry } from '../../domain/scoring/scorebook.js';
import { tradeOutcome } from '../../domain/scoring/trade-outcome.js';
import { DAY_MS } from '../../domain/time.js';
import { TRADES } from '../../ports/collections.js';
import type { Core } from '../context.js';
import { readAccount } from '../trading/account-item.js';
import { amendPrediction, withOutcome } from './amend-prediction.js';

/** Long enough for an unresolved order to be found, or for a closed position's record to be written. */
const MISSING_GRACE_MS = DAY_MS;

/** Gives each entry the result of its real trade, once that has closed. */
export async function scoreEntries(
  { store, clock }: Core,
  symbol: string,
  entries: readonly OpenEntry[],
  changes: ScorebookChange[],
): Promise<void> {
  const now = clock.now();
  const openId = (await readAccount(store)).positions[symbol]?.id;
  for (const { id, missingSince } of entries) {
    if (id === openId) {
      if (missingSince !== null) changes.push((scorebook) => markEntry(scorebook, { id, missingSince: null }));
      continue;
    }
    const trade = (await store.get(TRADES, decisionKey(id)))?.value;
    if (trade) {
      const { actual_outcome: outcome, pnl, r } = tradeOutcome(trade);
      await amendPrediction(store, id, (prediction) => withOutcome(prediction, outcome, pnl, r));
      changes.push((scorebook) => settleEntry(scorebook, id, trade));
    } else if (missingSince === null) {
      changes.push((scorebook) => markEntry(scorebook, { id, missingSince: now }));
    } else if (now - missingSince >= MISSING_GRACE_MS) {
      await amendPrediction(store, id, (prediction) => withOutcome(prediction, 'void'));
      changes.push((scorebook) => settleEntry(scorebook, id, null));
    }
  }
}
