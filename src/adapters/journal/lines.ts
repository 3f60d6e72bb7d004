import { dec } from '../../domain/decimal.js';
import type { Prediction } from '../../domain/records/prediction.js';
import type { Tca } from '../../domain/records/tca.js';
import { isoTime } from '../../domain/time.js';

export const PREDICTIONS_FILE = 'predictions.jsonl';
export const TCA_FILE = 'tca_log.jsonl';

const FORMAT = 1;

function head(account: string): { account: string; format: number; replay: boolean } {
  return { account, format: FORMAT, replay: account.includes('#replay') };
}

/** Each line starts with its id and its account, by which it is found again. */
export function predictionLine(account: string, prediction: Prediction): string {
  const { id, time, symbol, status, regime, price, signal, confidence, reason, speaker, action, code, costUsd } =
    prediction;
  return JSON.stringify({
    id,
    ...head(account),
    timestamp: isoTime(time),
    symbol,
    status,
    regime,
    price,
    signal,
    confidence,
    reason,
    speaker,
    action,
    code,
    costUsd,
    actual_outcome: prediction.actual_outcome,
    pnl: prediction.pnl === null ? null : dec(prediction.pnl).round(8).toFixed(),
  });
}

export function tcaLine(account: string, { orderId, time, ...costs }: Tca): string {
  return JSON.stringify({ orderId, ...head(account), timestamp: isoTime(time), ...costs });
}
