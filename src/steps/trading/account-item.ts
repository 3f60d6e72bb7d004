import { type Account, NEW_ACCOUNT } from '../../domain/account/account.js';
import { ACCOUNT, ACCOUNT_KEY } from '../../ports/collections.js';
import { SharedItem } from '../../ports/shared-item.js';
import type { Store } from '../../ports/store.js';

export function readAccount(store: Store): Promise<Account> {
  return store.get(ACCOUNT, ACCOUNT_KEY).then((entry) => entry?.value ?? NEW_ACCOUNT);
}

export function accountItem(store: Store): SharedItem<Account> {
  return new SharedItem(store, ACCOUNT, ACCOUNT_KEY, NEW_ACCOUNT);
}
