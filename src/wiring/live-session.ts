import type { Config } from '../config/load-config.js';
import { checkInbound } from '../domain/chat/channels.js';
import { createCommittee } from './committee.js';
import { createExchange } from './exchange.js';
import { createFeeds } from './feeds.js';
import { openLocalAccount } from './local-account.js';
import { createMarket } from './market.js';
import { extend, type Session } from './session.js';

/** The local account on live prices and feeds. */
export async function openLiveSession(config: Config, dataDir: string): Promise<Session> {
  checkInbound(config.settings, config.secrets);
  return extend(await openLocalAccount(config, dataDir), async ({ store, clock, notifier }) => {
    const shared = { ...config, store, clock };
    const market = createMarket(config.settings, clock);
    return {
      market,
      exchange: createExchange({ ...shared, market }),
      feeds: createFeeds(shared),
      committee: await createCommittee({ ...shared, notifier }),
    };
  });
}
