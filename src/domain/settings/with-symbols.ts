import type { Settings } from './settings.js';

/** The settings of an account that trades these symbols in place of the configured ones. */
export function withSymbols(settings: Settings, symbols: string[]): Settings {
  const shares = Object.entries(settings.risk.allocationPct).filter(([symbol]) => symbols.includes(symbol));
  return { ...settings, symbols, risk: { ...settings.risk, allocationPct: Object.fromEntries(shares) } };
}
