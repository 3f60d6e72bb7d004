import type { Prediction } from '../records/prediction.js';
import type { Trade } from '../records/trade.js';

/** What a closed trade makes of the entry that opened it. The profit is after costs. */
export function tradeOutcome({ pnl, r }: Trade): Pick<Prediction, 'actual_outcome' | 'pnl' | 'r'> {
  const profit = Number(pnl);
  return { actual_outcome: profit === 0 ? 'flat' : profit > 0 ? 'win' : 'loss', pnl, r };
}
