import { loadConfig } from '../config/load-config.js';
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
