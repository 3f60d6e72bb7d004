import type { Agent } from 'node:http';
import { setTimeout } from 'node:timers/promises';
import {
  CreateTableCommand,
  DescribeTableCommand,
  DynamoDBClient,
  type DynamoDBClientConfig,
  type TableDescription,
  UpdateTableCommand,
} from '@aws-sdk/client-dynamodb';
import type { Store } from '../../ports/store.js';
import { DynamoStore } from './dynamo-store.js';
import { RETRIES } from './retries.js';

const LOCAL_TABLE = 'tribunal';
const POLL_MS = 2;
const POLLS_BEFORE_NUDGE = 100;

/** The one table of an installation. */
export interface Table {
  storeFor(accountKey: string): Store;
  close(): Promise<void>;
}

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

async function describe(client: DynamoDBClient): Promise<TableDescription | undefined> {
  try {
    return (await client.send(new DescribeTableCommand({ TableName: LOCAL_TABLE }))).Table;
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

/**
 * dynalite activates a table in a second write, so one whose owner died in between would be CREATING for ever. Any
 * change of its capacity, which dynalite does not enforce, ends in ACTIVE.
 */
async function nudge(client: DynamoDBClient, { ProvisionedThroughput: now }: TableDescription): Promise<void> {
  const ProvisionedThroughput = { ReadCapacityUnits: (now?.ReadCapacityUnits ?? 0) + 1, WriteCapacityUnits: 1 };
  const change = { TableName: LOCAL_TABLE, BillingMode: 'PROVISIONED', ProvisionedThroughput } as const;
  await client.send(new UpdateTableCommand(change)).catch((error: Error) => {
    // Another command has just made the same change.
    if (error.name !== 'ValidationException') throw error;
  });
}

async function activate(client: DynamoDBClient): Promise<void> {
  for (let polls = 1; ; polls++) {
    const table = await describe(client);
    if (table?.TableStatus === 'ACTIVE') return;
    if (!table) await create(client);
    else await (polls % POLLS_BEFORE_NUDGE === 0 ? nudge(client, table) : setTimeout(POLL_MS));
  }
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
  await activate(client);
  return { storeFor: (accountKey) => new DynamoStore(client, LOCAL_TABLE, accountKey), close };
}
