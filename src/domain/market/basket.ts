import * as z from 'zod';
import type { Settings } from '../settings/settings.js';
import { type Facts, factsSchema } from './facts.js';
import { detectRegime } from './regime.js';
import type { Reading } from './snapshot.js';
import { round } from './window-facts.js';

/** The account's symbols side by side, at the close of one candle. */
export const basketSchema = z.object({
  /** 1 is the best. A symbol that could not be read has none. */
  ranks: z.record(z.string(), z.int()),
  /** Ranked symbols on which a window makes no entry, since their regime is unclear or their candles have stopped. */
  idle: z.array(z.string()),
  /** Symbols that have not joined yet or are delisted, each with the reason. */
  absent: z.record(z.string(), z.string()),
  facts: factsSchema,
});
export type Basket = z.infer<typeof basketSchema>;

/**
 * How many ATRs the close stands above its daily trend. The ATR keeps a wild coin from leading merely because it is
 * wild. Where shorts are possible, a fall counts as much as a rise.
 */
export function trendStrength(
  { close, sma_50d: daily, ema50, atr }: Reading['facts'],
  market: Settings['exchange']['market'],
): number {
  const strength = atr ? (close - (daily ?? ema50 ?? close)) / atr : 0;
  return market === 'spot' ? strength : Math.abs(strength);
}

function meanOf(values: (number | undefined)[]): number | undefined {
  const known = values.filter((value) => value !== undefined);
  return known.length > 0 ? round(known.reduce((sum, value) => sum + value, 0) / known.length, 100) : undefined;
}

/** Every gauge is made from the account's own symbols, so a replay needs no other file. */
function gauges(coins: Reading['facts'][]): Facts {
  const facts: Facts = {
    basket_coins: coins.length,
    basket_change_24h_pct: meanOf(coins.map((coin) => coin.change_24h_pct)),
    basket_change_7d_pct: meanOf(coins.map((coin) => coin.change_7d_pct)),
    basket_above_trend_pct: meanOf(coins.map(({ close, sma_50d: daily }) => daily && (close > daily ? 100 : 0))),
  };
  return Object.fromEntries(Object.entries(facts).filter(([, value]) => value !== undefined));
}

/** Equal strengths go by name, so the order of `symbols` never matters. */
export function basketOf(
  readings: readonly (readonly [symbol: string, reading: Reading])[],
  absent: Basket['absent'],
  isStale: (reading: Reading) => boolean,
  { exchange, regime }: Settings,
): Basket {
  const ranked = readings
    .map(([symbol, reading]) => ({ symbol, reading, strength: trendStrength(reading.facts, exchange.market) }))
    .sort((a, b) => b.strength - a.strength || (a.symbol < b.symbol ? -1 : 1));
  const idle = ranked.filter(
    ({ reading }) => isStale(reading) || detectRegime(reading.facts, regime).name === 'UNCLEAR',
  );
  return {
    ranks: Object.fromEntries(ranked.map(({ symbol }, index) => [symbol, index + 1])),
    idle: idle.map(({ symbol }) => symbol),
    absent,
    facts: gauges(ranked.flatMap(({ reading }) => (isStale(reading) ? [] : reading.facts))),
  };
}
