import { sightMajorNews } from '../../domain/triggers/major-news.js';
import type { TriggerSink } from '../../ports/trigger-sink.js';
import type { With } from '../context.js';
import { fireCrossings } from './fire-crossings.js';

/** The half of the monitor that reads news, kept apart from the half that holds the exchange keys. */
export async function watchNews(context: With<'feeds'>, sink: TriggerSink): Promise<number> {
  const { settings, feeds, clock } = context;
  if (!settings.triggers.majorNews.enabled) return 0;
  const now = clock.now();
  // All at once, so that the symbols share one read of each feed's cache.
  const sightings = await Promise.all(
    settings.symbols.map(async (symbol) => sightMajorNews(settings, symbol, await feeds.headlines(symbol, now), now)),
  );
  return fireCrossings(context, sink, 'news', sightings.flat());
}
