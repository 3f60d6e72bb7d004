import { DynamoDBClient, type DynamoDBClientConfig } from '@aws-sdk/client-dynamodb';
import type { Table } from '../../ports/store.js';
import { DynamoStore } from './dynamo-store.js';
import { RETRIES } from './retries.js';

type Access = Pick<DynamoDBClientConfig, 'endpoint' | 'credentials'>;

/** A deployed table, reached with the usual AWS credentials. */
export function openTable(name: string, region?: string, access?: Access): Table {
  const client = new DynamoDBClient({
    region,
    ...access,
    retryStrategy: RETRIES,
    requestHandler: { requestTimeout: 10_000, throwOnRequestTimeout: true },
  });
  return { storeFor: (accountKey) => new DynamoStore(client, name, accountKey), close: async () => client.destroy() };
}
