import { CcxtMarket } from '../adapters/ccxt/ccxt-market.js';
import type { Settings } from '../domain/settings/settings.js';
import type { Clock } from '../ports/clock.js';
import type { MarketData } from '../ports/market-data.js';

/** Live public prices. Nothing is loaded or contacted until the first call. */
export function createMarket(settings: Settings, clock: Clock): MarketData {
  return new CcxtMarket(settings.exchange, settings.timeframe, clock);
}
