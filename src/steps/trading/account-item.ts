import { type Account, NEW_ACCOUNT } from '../../domain/account/account.js';
import { ACCOUNT, ACCOUNT_KEY } from '../../ports/collections.js';
import type { Store } from '../../ports/store.js';

export function readAccount(store: Store): Promise<Account> {
  return store.get(ACCOUNT, ACCOUNT_KEY).then((entry) => entry?.value ?? NEW_ACCOUNT);
}
