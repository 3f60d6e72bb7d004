import type { Settings } from '../settings/settings.js';

/** The most of a symbol's allocation, and the stop, that a confidence earns. */
export function tierFor(confidence: number, { table }: Settings['risk']): { sizePct: number; stopPct: number } {
  if (confidence > table.highAbove) return table.high;
  return confidence >= table.mediumFrom ? table.medium : table.low;
}

/**
 * A symbol's share of equity, from 0 to 1. Symbols with no share of their own split what is left, among as many of them
 * as can be held at once.
 */
export function allocationOf(symbol: string, { symbols, risk }: Settings, heldAtOnce = Infinity): number {
  const own = risk.allocationPct[symbol];
  if (own !== undefined) return own / 100;
  const set = Object.values(risk.allocationPct);
  const sharers = Math.min(heldAtOnce, Math.max(1, symbols.length - set.length));
  return (100 - set.reduce((sum, pct) => sum + pct, 0)) / 100 / sharers;
}
