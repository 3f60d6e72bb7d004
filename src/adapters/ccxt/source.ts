import type { Settings } from '../../domain/settings/settings.js';

/** Which exchange to ask, about which of its markets, and where. */
export type Source = Pick<Settings['exchange'], 'id' | 'market' | 'mode' | 'baseUrl'>;

/** The exchanges that Tribunal sends orders to. Any other that ccxt knows can supply prices for paper trading. */
export const TRADING_VENUES = ['binance', 'okx', 'bybit'] as const;
export type TradingVenue = (typeof TRADING_VENUES)[number];

export function isTradingVenue(id: string): id is TradingVenue {
  return TRADING_VENUES.some((venue) => venue === id);
}

/** How long after it is signed a request is still taken. Binance and Bybit are told so; OKX's window is fixed. */
export const RECEIVE_WINDOW_MS: Record<TradingVenue, number> = { binance: 5000, okx: 30_000, bybit: 5000 };

/** The secrets that trading in this mode needs: the key, its secret and, on OKX, its passphrase. */
export function exchangeSecretNames({ id, mode }: Pick<Source, 'id' | 'mode'>): string[] {
  if (mode === 'paper') return [];
  return ['EXCHANGE_API_KEY', 'EXCHANGE_API_SECRET', ...(id === 'okx' ? ['EXCHANGE_API_PASSWORD'] : [])];
}
