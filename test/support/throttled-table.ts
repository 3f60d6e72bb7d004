import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { CreateTableCommand, DescribeTableCommand, DynamoDBClient } from '@aws-sdk/client-dynamodb';
import dynalite from 'dynalite';
import { openTable } from '../../src/adapters/dynamodb/table.js';

const REGION = 'ap-northeast-1';
const ERRORS = 'com.amazonaws.dynamodb.v20120810';
const THROTTLED = { __type: `${ERRORS}#ProvisionedThroughputExceededException`, message: 'Throughput exceeded.' };

const bytesOf = (item = {}) =>
  Object.entries(item).reduce((sum, [name, { S, N }]) => sum + Buffer.byteLength(name + (S ?? N)), 0);
const writeUnits = (bytes) => Math.max(1, Math.ceil(bytes / 1024));
const readUnits = (bytes) => Math.max(1, Math.ceil(bytes / 4096));
const idOf = ({ pk, sk }) => JSON.stringify([pk.S, sk.S]);

/** Each partition regains `rate` units a second, and saves up one second's worth at most. */
function allowance(rate) {
  const partitions = new Map();
  const charge = (pk, units) => {
    const now = performance.now();
    const { left, at } = partitions.get(pk) ?? { left: rate, at: now };
    const after = Math.min(rate, left + ((now - at) * rate) / 1000) - units;
    partitions.set(pk, { left: after, at: now });
    return after;
  };
  return { charge, take: (pk, units) => charge(pk, 0) >= units && charge(pk, units) >= 0 };
}

async function listen(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `http://127.0.0.1:${server.address().port}`;
}

async function createTable(client, TableName) {
  await client.send(
    new CreateTableCommand({
      TableName,
      BillingMode: 'PAY_PER_REQUEST',
      AttributeDefinitions: ['pk', 'sk'].map((AttributeName) => ({ AttributeName, AttributeType: 'S' })),
      KeySchema: [
        { AttributeName: 'pk', KeyType: 'HASH' },
        { AttributeName: 'sk', KeyType: 'RANGE' },
      ],
    }),
  );
  while ((await client.send(new DescribeTableCommand({ TableName }))).Table.TableStatus !== 'ACTIVE') await sleep(2);
}

/**
 * dynalite behind a proxy that throttles as DynamoDB does: 1,000 write units (1 kB) and 3,000 read units (4 kB) a second
 * a partition. A write costs the larger of the old and the new item, whether or not its condition holds.
 *
 * - `storeFor(accountKey)` is the production store. `connect()` gives a table on a new client, as another process has.
 * - `counts.writes` are the writes that were not throttled, and `refusals` those of them whose condition failed.
 * - `intercept(operation, input, forward)` may return `{ status, body }`, 'throttle', or 'drop' to cut the connection.
 * - `client` goes round the proxy, for raw items.
 */
export async function throttledTable({ name = 'tribunal', writeRate = 1000, readRate = 3000, latencyMs = 0 } = {}) {
  const credentials = { accessKeyId: 'test', secretAccessKey: 'test' };
  const backend = dynalite({ createTableMs: 0 });
  const backendUrl = await listen(backend);
  const client = new DynamoDBClient({ region: REGION, endpoint: backendUrl, credentials });
  await createTable(client, name);

  const [writing, reading] = [allowance(writeRate), allowance(readRate)];
  const sizes = new Map();
  const sizeOf = (key) => sizes.get(idOf(key)) ?? 0;
  const counts = { writes: 0, refusals: 0, throttles: 0, reads: 0, writeUnits: 0 };
  const mayRead = (key) => reading.take(key.pk.S, readUnits(sizeOf(key)));

  async function write({ Item, Key = Item }, forward) {
    const units = writeUnits(Math.max(bytesOf(Item), sizeOf(Key)));
    if (!writing.take(Key.pk.S, units)) return 'throttle';
    counts.writes++;
    counts.writeUnits += units;
    const reply = await forward();
    if (reply.status === 200) sizes.set(idOf(Key), bytesOf(Item));
    else if (reply.body.__type.endsWith('ConditionalCheckFailedException')) counts.refusals++;
    return reply;
  }

  const operations = {
    PutItem: write,
    DeleteItem: write,
    GetItem: ({ Key }, forward) => (mayRead(Key) ? forward() : 'throttle'),
    async Query({ ExpressionAttributeValues: { ':pk': pk } }, forward) {
      if (!reading.take(pk.S, 1)) return 'throttle';
      const reply = await forward();
      reading.charge(pk.S, readUnits((reply.body.Items ?? []).reduce((sum, item) => sum + bytesOf(item), 0)) - 1);
      return reply;
    },
    async BatchGetItem({ RequestItems: { [name]: asked } }, forward) {
      const Keys = asked.Keys.filter(mayRead);
      if (Keys.length === 0) return 'throttle';
      const reply = await forward({ RequestItems: { [name]: { ...asked, Keys } } });
      const left = asked.Keys.filter((key) => !Keys.includes(key));
      left.push(...(reply.body.UnprocessedKeys?.[name]?.Keys ?? []));
      if (left.length > 0) reply.body.UnprocessedKeys = { [name]: { ...asked, Keys: left } };
      return reply;
    },
  };

  const proxy = createServer(async (incoming, outgoing) => {
    const operation = incoming.headers['x-amz-target'].split('.')[1];
    const input = JSON.parse(await text(incoming));
    const forward = async (changed = input) => {
      const { 'content-length': _, ...headers } = incoming.headers;
      const sent = request(backendUrl, { method: 'POST', headers }).end(JSON.stringify(changed));
      const [reply] = await once(sent, 'response');
      return { status: reply.statusCode, body: JSON.parse(await text(reply)) };
    };
    if (latencyMs) await sleep(latencyMs);
    if (/Get|Query/.test(operation)) counts.reads++;
    const reply =
      (await table.intercept?.(operation, input, forward)) ??
      (await (operations[operation]?.(input, forward) ?? forward()));
    if (reply === 'drop') return outgoing.destroy();
    if (reply === 'throttle') counts.throttles++;
    const { status, body } = reply === 'throttle' ? { status: 400, body: THROTTLED } : reply;
    outgoing.writeHead(status, { 'content-type': 'application/x-amz-json-1.0' }).end(JSON.stringify(body));
  });
  const endpoint = await listen(proxy);

  const opened = [];
  const connect = () => opened[opened.push(openTable(name, REGION, { endpoint, credentials })) - 1];
  const table = {
    name,
    endpoint,
    client,
    counts,
    intercept: undefined,
    connect,
    storeFor: connect().storeFor,
    async close() {
      client.destroy();
      await Promise.all(opened.map((each) => each.close()));
      for (const server of [proxy, backend]) {
        server.closeAllConnections();
        await new Promise((closed) => server.close(closed));
      }
    },
  };
  return table;
}
