import { ReplayClock } from '../../adapters/clock/clocks.js';
import { readMarket } from '../../adapters/files/market-folder.js';
import { ReplayMarket } from '../../adapters/replay/replay-market.js';
import type { Config } from '../../config/load-config.js';
import { type Candle, candleEnd } from '../../domain/market/candle.js';
import { countWhile } from '../../domain/market/count-while.js';
import { requireCandles } from '../../domain/market/indicators.js';
import { openReplaySession } from '../../wiring/replay-session.js';
import type { Session } from '../../wiring/session.js';
import type { MarketOptions } from '../files/market-options.js';
import { plain, printProgress } from '../output.js';

/** A replay of a market folder that is cut at the decision time: no later candle is even loaded into it. */
export async function openMarketAt(
  config: Config,
  symbol: string,
  options: MarketOptions & { market: string; dataDir: string },
  at?: number,
): Promise<Session> {
  const { notes, ...whole } = await readMarket(options.market, options);
  const closeOf = ({ time }: Candle): number => candleEnd(time, whole.timeframe);
  const start = at ?? closeOf(whole.candles.at(-1) as Candle);
  const candles = whole.candles.slice(
    0,
    countWhile(whole.candles, (candle) => closeOf(candle) <= start),
  );
  const histories = new Map([[symbol, { ...whole, candles }]]);

  // Too short a history is refused here, before anything is written.
  const { timeframe } = config.settings;
  const market = new ReplayMarket(histories, timeframe, new ReplayClock(start));
  requireCandles(market.allCandles(symbol).length, market.timeframe);

  for (const note of notes) printProgress(plain(note));
  if (market.timeframe !== timeframe) {
    printProgress(
      `The file's ${market.timeframe} candles are coarser than ${timeframe}, so the decision is made on ${market.timeframe}.`,
    );
  }
  return openReplaySession(config, options.dataDir, histories, market);
}
