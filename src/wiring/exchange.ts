import { CcxtExchange } from '../adapters/ccxt/trading/ccxt-exchange.js';
import { createPaperExchange } from '../adapters/paper/paper-exchange.js';
import type { Settings } from '../domain/settings/settings.js';
import type { Clock } from '../ports/clock.js';
import type { Exchange } from '../ports/exchange.js';
import type { MarketData } from '../ports/market-data.js';
import type { Secrets } from '../ports/secrets.js';
import type { Store } from '../ports/store.js';

export { checkExchange } from '../adapters/ccxt/check-exchange.js';

interface ExchangeParts {
  settings: Settings;
  secrets: Secrets;
  store: Store;
  market: MarketData;
  clock: Clock;
}

/** The paper exchange, or the real one in `demo` and `live` mode. Nothing is loaded or contacted until the first call. */
export function createExchange(parts: ExchangeParts): Exchange {
  const { settings, secrets, clock } = parts;
  return settings.exchange.mode === 'paper'
    ? createPaperExchange(parts)
    : new CcxtExchange(settings.exchange, secrets, clock);
}
