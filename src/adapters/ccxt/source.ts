import type { Settings } from '../../domain/settings/settings.js';

/** Which exchange to ask, about which of its markets, and where. */
export type Source = Pick<Settings['exchange'], 'id' | 'market' | 'mode' | 'baseUrl'>;

/** The exchanges that Tribunal sends orders to. Any other that ccxt knows can supply prices for paper trading. */
export const TRADING_VENUES = ['binance', 'okx', 'bybit'] as const;
export type TradingVenue = (typeof TRADING_VENUES)[number];

export function isTradingVenue(id: string): id is TradingVenue {
  return TRADING_VENUES.some((venue) => venue === id);
}
