import { candleEnd, timeframeMs } from '../../domain/market/candle.js';
import type { Settings } from '../../domain/settings/settings.js';
import { HOUR_MS } from '../../domain/time.js';
import type { Clock } from '../../ports/clock.js';
import type { MarketData } from '../../ports/market-data.js';
import type { Store } from '../../ports/store.js';
import { filled, type PaperOrder, type PaperSymbol, paidFunding, withOrder } from './paper-symbol.js';
import { reaches, triggerIn } from './stop-trigger.js';

export interface PaperPorts {
  settings: Settings;
  store: Store;
  market: MarketData;
  clock: Clock;
}

/** Where no candle closed in the last hour, as in a daily file, it is the close of a decision candle. */
async function lastClose(market: MarketData, symbol: string, paper: PaperSymbol, time: number): Promise<number> {
  const last =
    (await market.path(symbol, time - HOUR_MS, time)).candles.at(-1) ??
    (await market.candles(symbol, paper.fundedTo - timeframeMs(market.timeframe), time)).at(-1);
  return last?.close ?? Number(paper.lastPrice);
}

/** Settles the funding that fell due by `until`, each payment at the last close before it. */
export async function fundUntil(
  ports: PaperPorts,
  symbol: string,
  paper: PaperSymbol,
  until: number,
): Promise<PaperSymbol> {
  const { settings, market } = ports;
  if (settings.exchange.market === 'spot' || Number(paper.holding) === 0 || until <= paper.fundedTo) return paper;
  const priced = [];
  for (const rate of await market.fundingRates(symbol, paper.fundedTo, until)) {
    priced.push({ ...rate, price: await lastClose(market, symbol, paper, rate.knownAt) });
  }
  return priced.length > 0 ? paidFunding(paper, priced) : paper;
}

/** No process watches a paper stop, so whoever asks next fills it as the prices since would have. */
export async function checkStop(
  ports: PaperPorts,
  symbol: string,
  paper: PaperSymbol,
  order: PaperOrder,
): Promise<PaperSymbol> {
  const { settings, market, clock } = ports;
  if (!order.stop) return paper;
  const now = clock.now();
  const stop = { side: order.side, price: order.stop.price, placedAt: order.time };
  let checked = paper;
  if (now > order.stop.checkedTo) {
    const { candles, timeframe } = await market.path(symbol, order.stop.checkedTo, now);
    const trigger = triggerIn(candles, timeframe, stop);
    if (trigger) {
      // The fill is stamped at the candle's close but came before it, so it misses a payment due at that close.
      const funded = await fundUntil(ports, symbol, paper, trigger.time - 1);
      return filled(funded, order, trigger.price, trigger.time, settings.exchange);
    }
    const last = candles.at(-1);
    if (last)
      checked = withOrder(paper, { ...order, stop: { ...order.stop, checkedTo: candleEnd(last.time, timeframe) } });
  }
  const quote = await market.quote(symbol);
  const price = order.side === 'sell' ? quote.bid : quote.ask;
  if (!reaches(stop, price)) return checked;
  return filled(await fundUntil(ports, symbol, checked, now), order, price, now, settings.exchange);
}
