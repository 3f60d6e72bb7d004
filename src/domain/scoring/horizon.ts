import { type Timeframe, timeframeMs } from '../market/candle.js';
import type { Snapshot } from '../market/snapshot.js';
import type { Call, Outcome, Prediction } from '../records/prediction.js';
import { type Side, signOf } from '../risk/action.js';
import type { Settings } from '../settings/settings.js';
import { HOUR_MS } from '../time.js';

/** About half of all moves stay inside a band this wide, so a blind HOLD is right as often as a blind BUY. */
const BAND_ATRS = 0.36;

const candleLengths = new Map<string, number>();

function candleMs(timeframe: string): number {
  let length = candleLengths.get(timeframe);
  if (length === undefined) {
    length = timeframeMs(timeframe as Timeframe);
    candleLengths.set(timeframe, length);
  }
  return length;
}

/** The first candle to close at or after this time is the one whose close is nearest to the horizon. */
export function dueTime(time: number, timeframe: string, settings: Settings): number {
  return time + Math.max(1, settings.scoring.horizonHours * HOUR_MS - candleMs(timeframe) / 2);
}

/** A close later than this lies beyond a gap in the candles, and says nothing about the call. */
export function lastUsefulClose(due: number, timeframe: string): number {
  return due + 3 * candleMs(timeframe);
}

export function flatBandPct({ facts, timeframe }: Snapshot, settings: Settings): number {
  const candles = Math.max(1, (settings.scoring.horizonHours * HOUR_MS) / candleMs(timeframe));
  return Math.round(1000 * BAND_ATRS * (facts.atr_pct ?? 0) * Math.sqrt(candles)) / 1000;
}

export function isHit({ signal }: Call, movePct: number, bandPct: number): boolean {
  if (signal === 'HOLD') return Math.abs(movePct) <= bandPct;
  return signal === 'BUY' ? movePct > 0 : movePct < 0;
}

/** The side that a decision without an entry stayed out of, or left. */
export function sideForgone({ action, position, proposal, signal }: Prediction, settings: Settings): Side {
  if (action === 'exit' && position) return position;
  return proposal?.side ?? (signal === 'SELL' && settings.exchange.market === 'perpetual' ? 'short' : 'long');
}

/** The outcome of a decision that opened no trade, real or shadow. */
export function outcomeAtHorizon(prediction: Prediction, movePct: number, settings: Settings): Outcome {
  if (Math.abs(movePct) <= prediction.band_pct) return 'flat';
  if (prediction.position && prediction.action === 'hold') {
    return signOf(prediction.position) * movePct > 0 ? 'held_gain' : 'held_loss';
  }
  return signOf(sideForgone(prediction, settings)) * movePct > 0 ? 'missed_gain' : 'avoided_loss';
}
