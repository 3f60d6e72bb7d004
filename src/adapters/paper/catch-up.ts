import { candleEnd, timeframeMs } from '../../domain/market/candle.js';
import type { Settings } from '../../domain/settings/settings.js';
import { HOUR_MS } from '../../domain/time.js';
import type { Clock } from '../../ports/clock.js';
import type { MarketData } from '../../ports/market-data.js';
import type { Store } from '../../ports/store.js';
import { filled, type PaperBook, type PaperOrder, paidFunding, withOrder } from './paper-book.js';
import { reaches, triggerIn } from './stop-trigger.js';

export interface PaperPorts {
  settings: Settings;
  store: Store;
  market: MarketData;
  clock: Clock;
}

/** Where no candle closed in the last hour, as in a daily file, it is the close of a decision candle. */
async function lastClose(market: MarketData, symbol: string, book: PaperBook, time: number): Promise<number> {
  const last =
    (await market.path(symbol, time - HOUR_MS, time)).candles.at(-1) ??
    (await market.candles(symbol, book.fundedTo - timeframeMs(market.timeframe), time)).at(-1);
  return last?.close ?? Number(book.lastPrice);
}

/** Settles the funding that fell due by `until`, each payment at the last close before it. */
export async function fundUntil(ports: PaperPorts, symbol: string, book: PaperBook, until: number): Promise<PaperBook> {
  const { settings, market } = ports;
  if (settings.exchange.market === 'spot' || Number(book.holding) === 0 || until <= book.fundedTo) return book;
  const priced = [];
  for (const rate of await market.fundingRates(symbol, book.fundedTo, until)) {
    priced.push({ ...rate, price: await lastClose(market, symbol, book, rate.knownAt) });
  }
  return priced.length > 0 ? paidFunding(book, priced) : book;
}

/** No process watches a paper stop, so whoever asks next fills it as the prices since would have. */
export async function checkStop(
  ports: PaperPorts,
  symbol: string,
  book: PaperBook,
  order: PaperOrder,
): Promise<PaperBook> {
  const { settings, market, clock } = ports;
  if (!order.stop) return book;
  const now = clock.now();
  const stop = { side: order.side, price: order.stop.price, placedAt: order.time };
  let checked = book;
  if (now > order.stop.checkedTo) {
    const { candles, timeframe } = await market.path(symbol, order.stop.checkedTo, now);
    const trigger = triggerIn(candles, timeframe, stop);
    if (trigger) {
      // The fill is stamped at the candle's close but came before it, so it misses a payment due at that close.
      const funded = await fundUntil(ports, symbol, book, trigger.time - 1);
      return filled(funded, order, trigger.price, trigger.time, settings.exchange);
    }
    const last = candles.at(-1);
    if (last)
      checked = withOrder(book, { ...order, stop: { ...order.stop, checkedTo: candleEnd(last.time, timeframe) } });
  }
  const quote = await market.quote(symbol);
  const price = order.side === 'sell' ? quote.bid : quote.ask;
  if (!reaches(stop, price)) return checked;
  return filled(await fundUntil(ports, symbol, checked, now), order, price, now, settings.exchange);
}
