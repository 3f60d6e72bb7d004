import { type Config, loadConfig } from '../config/load-config.js';
import { checkInbound } from '../domain/chat/channels.js';
import type { Context, Core } from '../steps/context.js';
import { type Closable, type LocalAccount, openLocalAccount } from './local-account.js';

export interface SessionOptions {
  config?: string | undefined;
  dataDir: string;
  aws?: boolean | undefined;
}

export type Session = Context & LocalAccount;

/** The store of the local or the deployed account, with no market, exchange or model. */
export async function openAccount(options: SessionOptions): Promise<Core & Closable> {
  const config = await loadConfig(options);
  return options.aws ? (await import('./deployed.js')).openDeployed(config) : openLocalAccount(config, options.dataDir);
}

/** Closes an account whose remaining set-up fails, so that the process can end. */
export async function extend<A extends Closable, B>(account: A, more: (account: A) => Promise<B>): Promise<A & B> {
  try {
    return { ...account, ...(await more(account)) };
  } catch (error) {
    await account.close();
    throw error;
  }
}

/** The local account on live prices and feeds. */
export async function openSession(options: SessionOptions, loaded?: Config): Promise<Session> {
  const config = loaded ?? (await loadConfig(options));
  checkInbound(config.settings, config.secrets);
  const [{ createMarket }, { createExchange }, { createFeeds }, { createCommittee }] = await Promise.all([
    import('./market.js'),
    import('./exchange.js'),
    import('./feeds.js'),
    import('./committee.js'),
  ]);
  return extend(await openLocalAccount(config, options.dataDir), async ({ store, clock, notifier }) => {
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
