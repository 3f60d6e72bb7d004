import type { ZodType } from 'zod';

/** One kind of stored item. `format` is written with each item, and rises when the shape changes. */
export interface Collection<T> {
  name: string;
  format: number;
  schema: ZodType<T>;
  /** One for each earlier format, oldest first. Each turns a value as it was stored into the next format's. */
  upgrades?: readonly ((stored: unknown) => unknown)[];
  /** Working items may be deleted after this many days. Records have no limit. */
  keepDays?: number;
}

export interface Entry<T> {
  key: string;
  value: T;
  /** Pass it to `put` to replace exactly this item. */
  version: number;
}

/** Keys compare as strings. Both bounds are inclusive. */
export interface Range {
  from?: string;
  to?: string;
  limit?: number;
  newestFirst?: boolean;
}

/** The version of an item that does not exist. */
export const ABSENT = 0;

/**
 * One account's items. Reads are strongly consistent, and there are no transactions.
 * Values are immutable: never change one that was read or written.
 */
export interface Store {
  get<T>(collection: Collection<T>, key: string): Promise<Entry<T> | undefined>;
  /** The item under one key in each of several collections, in one round trip. */
  gather(collections: readonly Collection<unknown>[], key: string): Promise<unknown[]>;
  /** Writes only if the item is still at `version`. A write that throws may have happened. */
  put<T>(collection: Collection<T>, key: string, value: T, version: number): Promise<boolean>;
  /** Writes whatever is there. Not for items that are also changed with `put`. */
  set<T>(collection: Collection<T>, key: string, value: T): Promise<void>;
  list<T>(collection: Collection<T>, range?: Range): Promise<Entry<T>[]>;
  remove(collection: Collection<unknown>, key: string): Promise<void>;
  /** Waits before a refused write is tried again: longer with each attempt, and by chance, so that rivals part. */
  backOff(attempt: number): Promise<void>;
}

/** The items of an installation: a data folder's, or a deployment's. */
export interface Table {
  storeFor(accountKey: string): Store;
  close(): Promise<void>;
}

export function withPrefix(prefix: string): Range {
  return { from: prefix, to: `${prefix}\uffff` };
}
