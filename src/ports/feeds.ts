import type { Headline } from '../domain/market/history.js';
import type { FeedReading } from '../domain/market/snapshot.js';

/** Everything but prices. Neither call throws: a dead feed costs only its own facts. */
export interface Feeds {
  /** What was known at `at`, with the headlines de-duplicated, ranked for the symbol and trimmed. */
  read(symbol: string, at: number): Promise<FeedReading>;
  /** The same headlines alone, for the monitor. */
  headlines(symbol: string, at: number): Promise<Headline[]>;
}
