import { type Account, NEW_ACCOUNT } from '../../domain/account/account.js';
import { ACCOUNT, ACCOUNT_KEY } from '../../ports/collections.js';
import type { Store } from '../../ports/store.js';

export async function readAccount(store: Store): Promise<Account> {
  return (await store.get(ACCOUNT, ACCOUNT_KEY))?.value ?? NEW_ACCOUNT;
}
