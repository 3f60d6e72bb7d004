import { candleEnd } from '../../domain/market/candle.js';
import { round } from '../../domain/market/window-facts.js';
import type { Prediction } from '../../domain/records/prediction.js';
import { lastUsefulClose, outcomeAtHorizon } from '../../domain/scoring/horizon.js';
import { type ScorebookChange, settleCall, type Waiting } from '../../domain/scoring/scorebook.js';
import type { Settings } from '../../domain/settings/settings.js';
import type { With } from '../context.js';
import { amendPrediction, withOutcome } from './amend-prediction.js';

/** A backlog is worked off over several runs, so that it never holds up a decision. */
const MOST_AT_ONCE = 100;

function atHorizon(prediction: Prediction, close: number | null, traded: boolean, settings: Settings): Prediction {
  if (prediction.move_pct !== null) return prediction;
  if (close === null || !prediction.price) return traded ? prediction : withOutcome(prediction, 'void');
  const scored = { ...prediction };
  scored.move_pct = round(100 * (close / prediction.price - 1), 10_000);
  if (!traded) {
    scored.actual_outcome = outcomeAtHorizon(prediction, scored.move_pct, settings);
    scored.pnl = '0';
  }
  return scored;
}

/** Scores the calls whose horizon has passed, on the decision candle that closed nearest to it. */
export async function scoreCalls(
  { store, market, clock, settings }: With<'market'>,
  symbol: string,
  waiting: readonly Waiting[],
  changes: ScorebookChange[],
): Promise<void> {
  const now = clock.now();
  const ripe = waiting.filter(({ due }) => due <= now).slice(0, MOST_AT_ONCE);
  if (ripe.length === 0) return;

  const from = ripe.reduce((earliest, { due }) => Math.min(earliest, due - 1), now);
  const { timeframe } = market;
  const candles = await market.candles(symbol, from, now);
  for (const { id, due, traded } of ripe) {
    const candle = candles.find(({ time }) => candleEnd(time, timeframe) >= due);
    // Until a later candle shows, a missing one may only be late.
    if (!candle) continue;
    const close = candleEnd(candle.time, timeframe) <= lastUsefulClose(due, timeframe) ? candle.close : null;
    const stored = await amendPrediction(store, id, (prediction) => atHorizon(prediction, close, traded, settings));
    changes.push((scorebook) => settleCall(scorebook, id, stored, settings));
  }
}
