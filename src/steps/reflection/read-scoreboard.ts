import { type Timeframe, timeframeMs } from '../../domain/market/candle.js';
import { type Scoreboard, scoreboardOf } from '../../domain/scoring/scoreboard.js';
import { HOUR_MS } from '../../domain/time.js';
import type { Core } from '../context.js';
import { SCOREBOOKS } from './collections.js';

/**
 * Reads one item a symbol, however many decisions are stored. No call is scored before the next close of `timeframe`,
 * which in a replay may be coarser than the configured one.
 */
export async function readScoreboard(
  { store, settings }: Pick<Core, 'store' | 'settings'>,
  timeframe: Timeframe = settings.timeframe,
): Promise<Scoreboard> {
  const scorebooks = new Map((await store.list(SCOREBOOKS)).map(({ key, value }) => [key, value]));
  return scoreboardOf(scorebooks, Math.max(settings.scoring.horizonHours, timeframeMs(timeframe) / HOUR_MS));
}
