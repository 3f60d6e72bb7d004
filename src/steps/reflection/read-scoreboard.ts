import { timeframeMs } from '../../domain/market/candle.js';
import { type Scoreboard, scoreboardOf } from '../../domain/scoring/scoreboard.js';
import { HOUR_MS } from '../../domain/time.js';
import type { Core } from '../context.js';
import { SCOREBOOKS } from './collections.js';

/** Reads one item a symbol, however many decisions are stored. */
export async function readScoreboard({ store, settings }: Pick<Core, 'store' | 'settings'>): Promise<Scoreboard> {
  const books = new Map((await store.list(SCOREBOOKS)).map(({ key, value }) => [key, value]));
  return scoreboardOf(books, Math.max(settings.scoring.horizonHours, timeframeMs(settings.timeframe) / HOUR_MS));
}
