import { ReplayClock } from '../../adapters/clock/clocks.js';
import { isBasket, readBasket, requireSymbols } from '../../adapters/files/basket-folder.js';
import { readMarket } from '../../adapters/files/market-folder.js';
import { ReplayMarket } from '../../adapters/replay/replay-market.js';
import { firstDecidable, lastClose } from '../../backtest/period.js';
import type { Config } from '../../config/load-config.js';
import { candleEnd } from '../../domain/market/candle.js';
import { countWhile } from '../../domain/market/count-while.js';
import type { MarketHistory } from '../../domain/market/history.js';
import { requireCandles } from '../../domain/market/indicators.js';
import { withSymbols } from '../../domain/settings/with-symbols.js';
import { openReplaySession } from '../../wiring/replay-session.js';
import type { Session } from '../../wiring/session.js';
import type { MarketOptions } from '../files/market-options.js';
import { plain, printProgress } from '../output.js';

function cutAt(history: MarketHistory, at: number): MarketHistory {
  const closed = countWhile(history.candles, ({ time }) => candleEnd(time, history.timeframe) <= at);
  return { ...history, candles: history.candles.slice(0, closed) };
}

/**
 * A replay of a market that is cut at the decision time: no later candle is even loaded into it. In a basket, the
 * account trades the symbols that a backtest would have then.
 */
export async function openMarketAt(
  config: Config,
  symbol: string,
  options: MarketOptions & { market: string; dataDir: string },
  at?: number,
): Promise<Session> {
  const { market: path } = options;
  const { timeframe } = config.settings;
  const basket = (await isBasket(path)) ? await readBasket(path, [], { symbols: [symbol], timeframe }, options) : null;
  if (basket) requireSymbols(path, [symbol], [...basket.markets.keys()]);
  const own = basket?.markets.get(symbol) ?? (await readMarket(path, options));
  const start = at ?? lastClose(own);
  const others = [...(basket?.markets ?? [])].filter(([, history]) => lastClose(history) >= start);
  const histories = new Map([...others, [symbol, own] as const].map(([name, whole]) => [name, cutAt(whole, start)]));

  // Too short a history is refused here, before anything is written.
  const market = new ReplayMarket(histories, timeframe, new ReplayClock(start));
  requireCandles(market.allCandles(symbol).length, market.timeframe);

  for (const note of [...(basket?.warnings ?? []), ...own.notes]) printProgress(plain(note));
  if (market.timeframe !== timeframe) {
    printProgress(
      `The file's ${market.timeframe} candles are coarser than ${timeframe}, so the decision is made on ${market.timeframe}.`,
    );
  }
  const present = [...histories.keys()].filter((name) => firstDecidable(market, name) <= start);
  const settings = basket ? withSymbols(config.settings, present) : config.settings;
  return openReplaySession({ ...config, settings }, options.dataDir, histories, market);
}
