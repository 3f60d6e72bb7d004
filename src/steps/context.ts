import type { Settings } from '../domain/settings/settings.js';
import type { Clock } from '../ports/clock.js';
import type { Committee } from '../ports/committee.js';
import type { Exchange } from '../ports/exchange.js';
import type { Feeds } from '../ports/feeds.js';
import type { MarketData } from '../ports/market-data.js';
import type { Notifier } from '../ports/notifier.js';
import type { Store } from '../ports/store.js';

/** What every step may use. */
export interface Core {
  settings: Settings;
  /** Eight letters and digits that tell this installation's orders from another's. */
  installation: string;
  /** Installation, exchange, market type and mode. The store holds this account's items alone. */
  accountKey: string;
  versions: { config: string; prompts: string };
  store: Store;
  clock: Clock;
  notifier: Notifier;
  /** A new string of letters and digits on every call. */
  uniqueId(): string;
}

export interface Context extends Core {
  market: MarketData;
  feeds: Feeds;
  exchange: Exchange;
  committee: Committee;
}

/** A step names the ports it needs, and its Lambda gets only those, with their keys. */
export type With<Port extends keyof Context> = Core & Pick<Context, Port>;
