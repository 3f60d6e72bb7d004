import { type Account, NEW_ACCOUNT } from '../../domain/account/account.js';
import { resumed } from '../../domain/account/protections.js';
import { ACCOUNT, ACCOUNT_KEY } from '../../ports/collections.js';
import type { Store } from '../../ports/store.js';
import { updateItem } from '../../ports/update-item.js';
import type { Core } from '../context.js';

/** Stops new entries. Stops, targets and exits go on. */
export function pause({ store }: Core): Promise<Account> {
  return updateItem(store, ACCOUNT, ACCOUNT_KEY, NEW_ACCOUNT, (account) =>
    account.paused === true ? account : { ...account, paused: true },
  );
}

export function resume({ store }: Core): Promise<Account> {
  return updateItem(store, ACCOUNT, ACCOUNT_KEY, NEW_ACCOUNT, resumed);
}

/** Sets or lifts a deploy's own pause. It leaves a person's pause, and every protection lock, as they are. */
export function pauseForChange(store: Store, on: boolean): Promise<Account> {
  return updateItem(store, ACCOUNT, ACCOUNT_KEY, NEW_ACCOUNT, (account) =>
    account.paused === true ? account : { ...account, paused: on && 'for_change' },
  );
}
