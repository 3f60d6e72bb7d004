import { randomUUID } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import {
  type AttributeValue,
  BatchGetItemCommand,
  ConditionalCheckFailedException,
  DeleteItemCommand,
  type DynamoDBClient,
  GetItemCommand,
  PutItemCommand,
  QueryCommand,
} from '@aws-sdk/client-dynamodb';
import { BusyError } from '../../domain/errors.js';
import { ABSENT, type Collection, type Entry, type Range, type Store } from '../../ports/store.js';
import { decodeItem, encodeItem } from '../../ports/stored-item.js';
import { fromAttributes, type Item, toAttributes } from './item.js';
import { mayHaveBeenWritten, throttleWaitMs } from './retries.js';

const MAX_BACKOFF_MS = 20;

/** One account's items in the table: `pk` is the account and the collection, and `sk` the key. */
export class DynamoStore implements Store {
  constructor(
    private readonly client: DynamoDBClient,
    private readonly table: string,
    private readonly accountKey: string,
  ) {}

  #partition({ name }: Collection<unknown>): AttributeValue {
    return { S: `${this.accountKey}#${name}` };
  }

  #key(collection: Collection<unknown>, key: string): Item {
    return { pk: this.#partition(collection), sk: { S: key } };
  }

  #item<T>(collection: Collection<T>, entry: Entry<T>): Item {
    return { pk: this.#partition(collection), ...toAttributes(encodeItem(collection, entry, Date.now())) };
  }

  async get<T>(collection: Collection<T>, key: string): Promise<Entry<T> | undefined> {
    const Key = this.#key(collection, key);
    const { Item } = await this.client.send(new GetItemCommand({ TableName: this.table, Key, ConsistentRead: true }));
    return Item && decodeItem(collection, fromAttributes(Item));
  }

  async gather(collections: readonly Collection<unknown>[], key: string): Promise<unknown[]> {
    const found = new Map<string | undefined, Item>();
    let Keys = collections.map((collection) => this.#key(collection, key));
    for (let throttles = 0; Keys.length > 0; throttles++) {
      const RequestItems = { [this.table]: { Keys, ConsistentRead: true } };
      const { Responses, UnprocessedKeys } = await this.client.send(new BatchGetItemCommand({ RequestItems }));
      for (const item of Responses?.[this.table] ?? []) found.set(item.pk?.S, item);
      Keys = UnprocessedKeys?.[this.table]?.Keys ?? [];
      if (Keys.length > 0) await setTimeout(throttleWaitMs(throttles));
    }
    return collections.map((collection) => {
      const item = found.get(this.#partition(collection).S);
      return item && decodeItem(collection, fromAttributes(item)).value;
    });
  }

  async put<T>(collection: Collection<T>, key: string, value: T, version: number): Promise<boolean> {
    // The SDK sends a write again when its reply is lost. The id lets that second attempt recognise the first.
    const writeId = { S: randomUUID() };
    const creates = version === ABSENT;
    const command = new PutItemCommand({
      TableName: this.table,
      Item: { ...this.#item(collection, { key, value, version: version + 1 }), writeId },
      ConditionExpression: `${creates ? 'attribute_not_exists(#version)' : '#version = :version'} OR writeId = :writeId`,
      ExpressionAttributeNames: { '#version': 'version' },
      ExpressionAttributeValues: { ':writeId': writeId, ...(!creates && { ':version': { N: String(version) } }) },
    });
    let inDoubt = false;
    command.middlewareStack.add(
      (next) => (attempt) =>
        next(attempt).catch((error: unknown) => {
          inDoubt ||= mayHaveBeenWritten(error);
          throw error;
        }),
      // Inside the SDK's retries, so that it sees every attempt.
      { step: 'finalizeRequest', priority: 'low' },
    );
    try {
      await this.client.send(command);
      return true;
    } catch (error) {
      if (!(error instanceof ConditionalCheckFailedException)) throw error;
      // The refusal may only mean that an earlier attempt was written and has since been replaced.
      if (inDoubt)
        throw new BusyError(`A write to the ${collection.name} item may or may not have happened.`, { cause: error });
      return false;
    }
  }

  async set<T>(collection: Collection<T>, key: string, value: T): Promise<void> {
    const Item = this.#item(collection, { key, value, version: 1 });
    await this.client.send(new PutItemCommand({ TableName: this.table, Item }));
  }

  async list<T>(
    collection: Collection<T>,
    { from, to, limit = Infinity, newestFirst }: Range = {},
  ): Promise<Entry<T>[]> {
    if (to === '' || (from && to !== undefined && from > to)) return [];
    const bounds =
      from && to ? ' AND sk BETWEEN :from AND :to' : from ? ' AND sk >= :from' : to ? ' AND sk <= :to' : '';
    const entries: Entry<T>[] = [];
    let start: Item | undefined;
    while (entries.length < limit) {
      const page = await this.client.send(
        new QueryCommand({
          TableName: this.table,
          KeyConditionExpression: `pk = :pk${bounds}`,
          ExpressionAttributeValues: {
            ':pk': this.#partition(collection),
            ...(from && { ':from': { S: from } }),
            ...(to && { ':to': { S: to } }),
          },
          ConsistentRead: true,
          ScanIndexForward: !newestFirst,
          ExclusiveStartKey: start,
          Limit: Number.isFinite(limit) ? limit - entries.length : undefined,
        }),
      );
      for (const item of page.Items ?? []) entries.push(decodeItem(collection, fromAttributes(item), true));
      start = page.LastEvaluatedKey;
      if (!start) break;
    }
    return entries;
  }

  async remove(collection: Collection<unknown>, key: string): Promise<void> {
    await this.client.send(new DeleteItemCommand({ TableName: this.table, Key: this.#key(collection, key) }));
  }

  backOff(attempt: number): Promise<void> {
    return setTimeout(Math.random() * MAX_BACKOFF_MS * 2 ** Math.min(attempt, 4));
  }
}
