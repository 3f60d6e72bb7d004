import { ReplayClock } from '../adapters/clock/clocks.js';
import { MemoryStore } from '../adapters/memory/memory-store.js';
import { createPaperExchange } from '../adapters/paper/paper-exchange.js';
import { createReplayFeeds } from '../adapters/replay/replay-feeds.js';
import { ReplayMarket } from '../adapters/replay/replay-market.js';
import { rulesCommittee } from '../agents/rules/committee.js';
import type { MarketHistory } from '../domain/market/history.js';
import type { Settings } from '../domain/settings/settings.js';
import type { Committee } from '../ports/committee.js';
import type { Notifier } from '../ports/notifier.js';
import type { Store } from '../ports/store.js';
import type { Context } from '../steps/context.js';
import { accountKeyOf, createCore } from './core.js';

export const SILENT: Notifier = { notify() {}, async flush() {} };

export interface Replay extends Context {
  clock: ReplayClock;
  market: ReplayMarket;
}

export interface ReplayOptions {
  settings: Settings;
  histories: ReadonlyMap<string, MarketHistory>;
  /** The clock's first time, or a market of these histories that is already set to it. */
  start: number | ReplayMarket;
  /** By default a new store in memory. One that is given must hold nothing but this replay's account. */
  store?: Store;
  /** By default `rules`, whatever the settings say. */
  committee?: Committee;
  /** Neither a person nor a model will read the debates, so `rules` words no findings and no headline is picked. */
  unread?: boolean;
  installation?: string;
  accountKey?: string;
}

/** A replay trades on paper and waits for nobody, whatever the settings say. */
export function replaySettings(settings: Settings): Settings {
  return {
    ...settings,
    exchange: { ...settings.exchange, mode: 'paper' },
    chat: { ...settings.chat, feishu: undefined },
  };
}

/** A fresh paper account on recorded markets. It contacts no feed, exchange or chat. */
export function createReplay(options: ReplayOptions): Replay {
  const { histories, start, store = new MemoryStore(), installation = 'replay00', unread } = options;
  const settings = replaySettings(options.settings);
  const accountKey = options.accountKey ?? accountKeyOf(installation, settings.exchange, 'memory');
  const market =
    start instanceof ReplayMarket ? start : new ReplayMarket(histories, settings.timeframe, new ReplayClock(start));
  const { clock } = market;
  let ids = 0;
  return {
    ...createCore({ settings, installation, accountKey, store, clock, notifier: SILENT }),
    // Counted and not random, so that a replay repeats exactly.
    uniqueId: () => `r${++ids}`,
    clock,
    market,
    feeds: createReplayFeeds(histories, unread ? 0 : settings.feeds.maxHeadlines),
    exchange: createPaperExchange({ settings, store, market, clock }),
    committee: options.committee ?? rulesCommittee(settings, unread ? null : settings.language),
  };
}
