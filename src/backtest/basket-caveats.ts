import { listed } from '../domain/listed.js';
import { MIN_CANDLES } from '../domain/market/indicators.js';
import { DAY_MS, isoDate } from '../domain/time.js';
import { firstDecidable, type Histories, lastClose, leavesEarly } from './period.js';
import type { Backtest } from './run-backtest.js';

export const HINDSIGHT =
  'A list of coins chosen today flatters the past: it leaves out those that collapsed or were delisted, and favours those that rose.';

/** Who joined late, left early or took no part. */
export function basketCaveats({ period, replay: { market } }: Backtest, histories: Histories): string[] {
  if (histories.size === 1) return [];
  const stays = [...period.stays];
  const late = stays
    .filter(([, { from }]) => from - period.start > DAY_MS)
    .sort(([, a], [, b]) => a.from - b.from)
    .map(([symbol, { from }]) => `${symbol} on ${isoDate(from)}`);
  const early = stays
    .filter(([, stay]) => leavesEarly(stay, period))
    .sort(([, a], [, b]) => a.to - b.to)
    .map(([symbol, { to }]) => `${symbol} on ${isoDate(to)}`);
  const absent = [...histories]
    .filter(([symbol]) => !period.stays.has(symbol))
    .map(([symbol, history]) => {
      const [ready, last] = [firstDecidable(market, symbol), lastClose(history)];
      if (ready >= last) return `${symbol} (only ${market.allCandles(symbol).length} ${market.timeframe} candles)`;
      return `${symbol} (can be traded from ${isoDate(ready)} to ${isoDate(last)})`;
    });
  return [
    HINDSIGHT,
    late.length > 0 &&
      `Joined late, once they had the ${MIN_CANDLES} candles that the indicators need: ${listed(late)}.`,
    early.length > 0 && `Left when their candles ended: ${listed(early)}.`,
    absent.length > 0 && `Never decided in this period: ${listed(absent)}.`,
  ].filter((caveat) => caveat !== false);
}
