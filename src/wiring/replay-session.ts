import { systemClock } from '../adapters/clock/clocks.js';
import type { ReplayMarket } from '../adapters/replay/replay-market.js';
import type { Config } from '../config/load-config.js';
import type { MarketHistory } from '../domain/market/history.js';
import { createCommittee } from './committee.js';
import { accountKeyOf, uniqueId } from './core.js';
import { openLocalAccount } from './local-account.js';
import { createReplay } from './replay.js';
import { extend, type Session } from './session.js';

/** A fresh paper account on a recorded market, whose records go to the data folder marked as a replay. */
export async function openReplaySession(
  config: Config,
  dataDir: string,
  histories: ReadonlyMap<string, MarketHistory>,
  start: ReplayMarket,
): Promise<Session> {
  const account = await openLocalAccount(config, dataDir, uniqueId().slice(0, 8));
  return extend(account, async ({ table, store, installation, accountKey }) => {
    // Each replay has a new account, but its calls are paid from the day's one budget.
    const dayStore = table.storeFor(accountKeyOf(installation, config.settings.exchange));
    const committee = await createCommittee({ ...config, store, dayStore, clock: systemClock });
    return createReplay({ settings: config.settings, histories, start, store, committee, installation, accountKey });
  });
}
