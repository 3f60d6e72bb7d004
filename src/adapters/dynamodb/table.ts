import type { Agent } from 'node:http';
import { setTimeout } from 'node:timers/promises';
import { CreateTableCommand, DescribeTableCommand, DynamoDBClient } from '@aws-sdk/client-dynamodb';
import type { Store } from '../../ports/store.js';
import { DynamoStore } from './dynamo-store.js';

const LOCAL_TABLE = 'tribunal';

/** The one table of an installation. */
export interface Table {
  storeFor(accountKey: string): Store;
  close(): Promise<void>;
}

/** A deployed table, reached with the usual AWS credentials. */
export function openTable(name: string, region?: string): Table {
  const client = new DynamoDBClient({
    region,
    maxAttempts: 5,
    requestHandler: { requestTimeout: 10_000, throwOnRequestTimeout: true },
  });
  return { storeFor: (accountKey) => new DynamoStore(client, name, accountKey), close: async () => client.destroy() };
}

async function statusOf(client: DynamoDBClient): Promise<string | undefined> {
  try {
    return (await client.send(new DescribeTableCommand({ TableName: LOCAL_TABLE }))).Table?.TableStatus;
  } catch (error) {
    if ((error as Error).name !== 'ResourceNotFoundException') throw error;
    return undefined;
  }
}

async function create(client: DynamoDBClient): Promise<void> {
  const command = new CreateTableCommand({
    TableName: LOCAL_TABLE,
    BillingMode: 'PAY_PER_REQUEST',
    AttributeDefinitions: ['pk', 'sk'].map((AttributeName) => ({ AttributeName, AttributeType: 'S' })),
    KeySchema: [
      { AttributeName: 'pk', KeyType: 'HASH' },
      { AttributeName: 'sk', KeyType: 'RANGE' },
    ],
  });
  await client.send(command).catch((error: Error) => {
    if (error.name !== 'ResourceInUseException') throw error;
  });
}

/** A table behind an agent that decides where requests go. Nothing of the user's AWS set-up is read or used. */
export async function createLocalTable(httpAgent: Agent, close: () => Promise<void>): Promise<Table> {
  const client = new DynamoDBClient({
    endpoint: 'http://localhost',
    region: 'local',
    credentials: { accessKeyId: 'local', secretAccessKey: 'local' },
    defaultsMode: 'legacy',
    retryMode: 'standard',
    maxAttempts: 8,
    useFipsEndpoint: false,
    useDualstackEndpoint: false,
    requestHandler: { httpAgent },
  });
  for (let status = await statusOf(client); status !== 'ACTIVE'; status = await statusOf(client)) {
    await (status === undefined ? create(client) : setTimeout(2));
  }
  return { storeFor: (accountKey) => new DynamoStore(client, LOCAL_TABLE, accountKey), close };
}
