import { ReplayClock } from '../../../src/adapters/clock/clocks.js';
import { MemoryStore } from '../../../src/adapters/memory/memory-store.js';
import { parseSettings } from '../../../src/config/parse-settings.js';
import { createExchange } from '../../../src/wiring/exchange.js';
import { createMarket } from '../../../src/wiring/market.js';
import { startVenue } from './venue.js';

export const SYMBOL = 'BTC/USDT';
/** Seven minutes and a half into a 4h candle. */
export const NOW = Date.UTC(2025, 6, 11, 8, 7, 30);

/** The production adapters on a loopback venue that quotes 60,000, closed when the test ends. */
export async function openAccount(
  { onTestFinished },
  { mode = 'live', exchange: terms, secrets, settings: more, ...options } = {},
) {
  const clock = new ReplayClock(NOW);
  const venue = await startVenue({ clock, ...options });
  onTestFinished(() => venue.close());
  const settings = parseSettings({
    capital: 100_000,
    exchange: { ...venue.settings, mode, slippageBps: 0, ...terms },
    ...more,
  });
  const market = createMarket(settings, clock);
  const parts = { settings, secrets: { ...venue.secrets, ...secrets }, store: new MemoryStore(), market, clock };
  const exchange = createExchange(parts);

  let count = 0;
  /** Sends a market order, or a stop if it has a price, and returns the order with what came of it. */
  async function send(side, quantity, terms = {}) {
    const kind = terms.stopPrice ? 'stop' : 'market';
    const order = {
      clientId: `tr${++count}`,
      symbol: SYMBOL,
      kind,
      side,
      quantity,
      stopPrice: null,
      reduceOnly: kind === 'stop',
      ...terms,
    };
    return { ...order, result: await exchange.send(order, terms.sendBy ?? clock.now() + 5000) };
  }
  return { ...parts, venue, exchange, send };
}
